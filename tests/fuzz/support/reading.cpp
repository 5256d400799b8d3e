#include "reading.h"

#include <fmt/format.h>

#include "formats/format.h"
#include "io/memory.h"
#include "simd/scan.h"
#include "values/value_printer.h"

namespace tenon::fuzz {
namespace {

using namespace formats;

void describe(const Type& type, const Column& column, size_t row, std::string& out) {
  if (column.is_null(row)) {
    out += "null";
  } else if (type.is(Kind::Record)) {
    for (size_t i = 0; i < type.fields().size(); ++i) describe(type.fields()[i].type, column.field(i), row, out);
  } else if (type.is(Kind::List)) {
    const Range items = column.ranges()[row];
    for (uint32_t item = items.begin; item < items.end(); ++item) describe(type.item(), *column.items, item, out);
  } else {
    out += type.is(Kind::Text) ? std::string(column.texts()[row]) : describe_value(type, column, row);
  }
  out += '|';
}

std::string transcript(const Format& format, const ReadSpec& spec, const OpenInput& open) try {
  constexpr size_t most_bytes = 1 << 16;
  std::string out;
  const auto reader = format.open_reader(spec, open());
  Arena arena;
  for (const auto blocks = reader->make_block_reader(); blocks->fetch(); arena.reset()) {
    const Decoded decoded = blocks->decode(arena);
    const Origins origins = blocks->origins(arena);
    for (uint32_t row = 0; decoded.rows && row < decoded.rows->size; ++row) {
      if (out.size() > most_bytes) return "unfinished";
      out +=
          fmt::format("\n{} {}: ", origins.lines ? origins.lines[row] : 0, origins.records ? origins.records[row] : "");
      if (std::ranges::count(decoded.faults, row, &Fault::row))
        out += "bad";
      else
        describe(spec.row, *decoded.rows, row, out);
    }
    if (decoded.failure) std::rethrow_exception(decoded.failure);
  }
  expect_same("all text is UTF-8", out, out.substr(0, simd::valid_utf8_prefix(out)));
  return out;
} catch (const Failure&) {
  return "unfinished";
}

void read_both_ways(const Format& format, ReadSpec spec, const OpenInput& open) {
  if (format.row_type) spec.row = format.row_type(spec, Direction::Read, open);
  if (spec.row.is(Kind::Invalid) || (format.validate && !format.validate(spec, Direction::Read).empty())) return;
  spec.block_size = 1 << 13;
  const std::string large = transcript(format, spec, open);
  spec.block_size = 1;
  expect_same("the size of blocks changes nothing", large, transcript(format, spec, open));
}

}  // namespace

Type flat_row() {
  return Type::record(
      {{"a", Kind::Text}, {"b", Kind::Int}, {"c", Type::decimal(9, 2)}, {"d", Kind::Date}, {"e", Kind::Bool}});
}

Type nested_row() {
  return Type::record({{"a", Kind::Text}, {"b", Type::list(Kind::Int)}, {"c", flat_row()}, {"d", Kind::Json}});
}

void read_file(std::string_view name, const Options& options, const Type& row, std::string_view bytes) try {
  const Format& format = *find_format(name);
  const OpenInput open = [&] { return io::open_memory(std::string(bytes)); };
  read_both_ways(format, {{"input", options, row}}, open);
  if (!format.infer || !row.is(Kind::Invalid)) return;
  const Inferred inferred = format.infer({"input", options}, open);
  read_both_ways(format, {{"input", inferred.options, inferred.row}}, open);
} catch (const Failure&) {
  // Refusing the input is no finding.
}

}  // namespace tenon::fuzz
