#include "values/value_reader.h"

#include <gtest/gtest.h>

#include "values/value_printer.h"

namespace tenon {
namespace {

using namespace std::string_literals;

/// Each cell, and the value in its default spelling or the name of its fault.
using Table = std::initializer_list<std::pair<const char*, const char*>>;

Type with(const Type& type, std::initializer_list<std::pair<const char*, Options::Setting>> settings) {
  Options options;
  for (const auto& [name, setting] : settings) options.set(name, setting);
  return type.with_options(options);
}

Type formatted(Kind kind, const char* format) { return with(kind, {{"format", TextList{format}}}); }

void expect_reads(const Type& type, Table table, Dialect dialect = {}) {
  const ValueReader reader(type, "", {}, dialect);
  for (const auto& [cell, expected] : table) {
    Arena arena;
    Faults faults;
    const std::string_view text = arena.copy(cell);
    const Column& column = reader.read(make_column(arena, 1, &text), arena, faults);
    EXPECT_EQ(faults.empty() ? describe_value(type, column, 0) : faults[0].code.name, expected) << cell;
    EXPECT_EQ(reader.accepts(cell), faults.empty()) << cell;
  }
}

// clang-format off
TEST(ValueReader, ReadsNumbersThatHaveOneReading) {
  expect_reads(Kind::Int, {
      {"007", "7"}, {" +12 ", "12"}, {"12-", "-12"}, {"1,234,567", "1234567"}, {"3.00", "3"}, {"1e3", "1000"},
      {"", "null"}, {"-9223372036854775808", "-9223372036854775808"}, {"9223372036854775808", "does_not_fit"},
      {"2.6", "does_not_fit"}, {"1,234", "ambiguous_value"}, {"12x", "invalid_number"}, {"-", "invalid_number"},
      {"1 2", "invalid_number"}, {"1e99999999999999999999", "does_not_fit"}});
  expect_reads(Type::decimal(9, 2), {
      {"0,75", "0.75"}, {".75", "0.75"}, {"5.", "5.00"}, {"1.234,50", "1234.50"}, {"1,234.5", "1234.50"},
      {"1 234,5", "1234.50"}, {"1'234.50", "1234.50"}, {"12,34,567.00", "1234567.00"}, {"−1.500", "-1.50"},
      {"(1,234.5)", "-1234.50"}, {"－１２．５", "-12.50"}, {"(-1)", "invalid_number"}, {"()", "invalid_number"},
      {"0,750", "0.75"}, {"9999999.99", "9999999.99"}, {"10000000", "does_not_fit"}, {"1.005", "does_not_fit"},
      {"1,23,4", "invalid_number"}, {"1.2.3", "invalid_number"}, {".", "invalid_number"}, {"$5", "invalid_number"}});
  expect_reads(Type::decimal(9, 3), {{"1.234", "ambiguous_value"}, {"0.234", "0.234"}, {"1234.567", "1234.567"}},
               {.semicolons = true});
  expect_reads(Type::decimal(9, 3), {{"1,5", "invalid_number"}, {"1.234", "1.234"}}, {.strict_numbers = true});
  expect_reads(with(Type::decimal(9, 3), {{"decimal", ","s}}),
               {{"1,234", "1.234"}, {"1.234", "1234.000"}, {"1.5", "invalid_number"}});
  expect_reads(with(Kind::Float, {{"thousands", ","s}}), {{"1,234", "1234"}, {"1,5", "invalid_number"}});
  expect_reads(with(Type::decimal(9, 2), {{"implied", true}}), {{"-00150", "-1.50"}, {"1.50", "invalid_number"}});
  expect_reads(Kind::Float, {{"1,5e3", "1500"}, {"-INF", "-Infinity"}, {"1e999", "does_not_fit"}});
}

TEST(ValueReader, ReadsTimesThatHaveOneReading) {
  const char* day = "2024-03-25";
  expect_reads(Kind::Date, {
      {"2024/3/25", day}, {"25.03.2024", day}, {"25 Mar 2024", day}, {"25-MAR-2024", day}, {"20240325", day},
      {"Monday, March 25th, 2024", day}, {"2024年3月25日", day}, {"2024-03-25 00:00:00", day},
      {"2024-03-25+01:00", day}, {"25/03/2024", "ambiguous_value"}, {"03-04-2024", "ambiguous_value"},
      {"25.03.24", "ambiguous_value"}, {"2023-02-29", "invalid_time"}, {"0000-01-01", "invalid_time"},
      {"2024-03-25 10:00", "does_not_fit"}, {"２０２４／３／２５", day}});
  expect_reads(Kind::Time, {{"2:05 pm", "14:05:00"}, {"12:00 AM", "00:00:00"}, {"24:00:00", "invalid_time"},
                            {"10:00:00.5", "10:00:00.500"}, {"10:00:00+02:00", "does_not_fit"}});
  expect_reads(Kind::DateTime, {{"2024-03-25 14:05", "2024-03-25T14:05:00"}, {"2024-03-25T14:05:00Z", "does_not_fit"}});
  expect_reads(Kind::Timestamp, {
      {"2024-03-25T00:30:00.000001+01:00", "2024-03-24T23:30:00.000001Z"}, {"20240325T140509Z", "2024-03-25T14:05:09Z"},
      {"Mon, 25 Mar 2024 14:05:09 EDT", "2024-03-25T18:05:09Z"}, {"2024-03-25 14:05:09", "ambiguous_value"},
      {"2024-03-25T14:05:09.1234567Z", "does_not_fit"}, {"9999-12-31T23:59:59-01:00", "does_not_fit"}});
  expect_reads(with(Kind::Timestamp, {{"zone", "Europe/Berlin"s}}), {
      {"2025-10-26 02:30:00", "ambiguous_value"}, {"2025-03-30 02:30:00", "invalid_time"},
      {"2025-10-26 02:30 CEST", "2025-10-26T00:30:00Z"}, {"2025-10-26 02:30 CET", "2025-10-26T01:30:00Z"}});
  expect_reads(Kind::Duration, {{"-P1DT2H0.5S", "-P1DT2H0.500S"}, {"1h 30m", "PT1H30M"}, {"250ms", "PT0.250S"},
                                {"26:30:00", "P1DT2H30M"}, {"P1M", "invalid_time"}, {"PT", "invalid_time"}});
}

TEST(ValueReader, ReadsByAFormat) {
  expect_reads(formatted(Kind::Date, "%d/%m/%Y"),
               {{"03/04/2024", "2024-04-03"}, {"3/4/2024", "2024-04-03"}, {"3/4/24", "invalid_time"}});
  expect_reads(formatted(Kind::Date, "%Y%m%d"), {{"2024111", "invalid_time"}});
  expect_reads(formatted(Kind::Date, "%y-%j"), {{"69-365", "1969-12-31"}, {"68-366", "2068-12-31"}, {"23-366", "invalid_time"}});
  expect_reads(formatted(Kind::Timestamp, "epoch_ms"), {{"-1500", "1969-12-31T23:59:58.500Z"}, {"1e3", "invalid_time"}});
  expect_reads(formatted(Kind::Time, "%T.%9f"), {{"10:00:00.123456789", "10:00:00.123456"}});
  expect_reads(with(Kind::DateTime, {{"format", TextList{"%b %e %T"}}, {"year", 2024}}),
               {{"Feb  9 01:02:03", "2024-02-09T01:02:03"}, {"Feb 29 01:02:03", "2024-02-29T01:02:03"}});
}

TEST(ValueReader, ReadsOtherKinds) {
  expect_reads(Kind::Bool, {{"YES", "true"}, {"0", "false"}, {"truer", "invalid_value"}});
  expect_reads(Kind::Bytes, {{"Zm9v\nYg", "Zm9vYg=="}, {"Zm9vY", "invalid_value"}, {"Zg..", "invalid_value"}});
  expect_reads(with(Kind::Int, {{"nulls", TextList{"-9999"}}}).with_required(true),
               {{" -9999", "missing_value"}, {"", "missing_value"}, {"1", "1"}});
}
// clang-format on

TEST(ValueReader, RefusesOptionsThatCannotWork) {
  for (const Type& type :
       {formatted(Kind::Date, "dd/MM/yyyy"), formatted(Kind::Date, "%d/%M/%Y"), formatted(Kind::Date, "%d/%m"),
        formatted(Kind::Time, "%I:%M"), formatted(Kind::Timestamp, "%F %T"), formatted(Kind::Date, "%Y%Q"),
        formatted(Kind::Int, "%Y"), formatted(Kind::DateTime, "%F %H:%m"), formatted(Kind::Date, "%Y\xEF "),
        with(Kind::Timestamp, {{"zone", "localtime"s}}), with(Kind::Timestamp, {{"zone", "Europe/../Europe/Berlin"s}}),
        with(Kind::Int, {{"thousands", "0"s}})})
    EXPECT_EQ(spelling_problems(type, true).size(), 1U) << type.to_string();
}

}  // namespace
}  // namespace tenon
