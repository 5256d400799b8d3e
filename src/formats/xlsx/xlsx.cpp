#include "formats/xlsx/xlsx.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/header.h"
#include "formats/text_records.h"
#include "formats/xlsx/cell_range.h"
#include "values/utf8.h"

namespace tenon::formats {
namespace {

bool is_sheet_name(std::string_view name) {
  const auto is_barred = [](char byte) {
    return static_cast<uint8_t>(byte) < 32 || std::string_view("[]:*?/\\").contains(byte);
  };
  return !name.empty() && count_code_points(name) <= 31 && std::ranges::none_of(name, is_barred) &&
         !name.starts_with('\'') && !name.ends_with('\'');
}

std::vector<OptionProblem> validate(const Spec& spec, Direction direction) {
  std::vector<OptionProblem> problems;
  if (spec.options.has("encoding"))
    problems.push_back({"a workbook is always Unicode", "remove `encoding:`", "encoding"});
  const auto range = xlsx::CellRange::parse(spec.options.text("range").value_or("A1"));
  if (!range)
    problems.push_back(
        {"this is no range of cells", R"(write it as "B3:F100", "B3:F", "B:F", "3:100" or "B3")", "range"});
  if (direction == Direction::Write && !is_sheet_name(spec.options.text("sheet").value_or("Sheet1")))
    problems.push_back(
        {R"(a sheet's name has 1 to 31 characters, none of [ ] : * ? / \, and no ' at either end)", "", "sheet"});
  add_table_problems(spec.row, direction, problems);
  if (range && spec.row.is(Kind::Record) && spec.row.fields().size() > range->width())
    problems.push_back({fmt::format("there are {} fields, but the {} has {} columns", spec.row.fields().size(),
                                    spec.options.has("range") ? "range" : "widest sheet", range->width())});
  return problems;
}

Type row_type(const Spec& spec, Direction direction, const OpenInput& open) {
  if (direction == Direction::Write || !takes_columns_from_header(spec)) return spec.row;
  refuse_problems(validate(spec, direction), spec);
  return xlsx::type_from_header(spec, open);
}

std::vector<OptionSpec> options() {
  using enum OptionKind;
  return {
      {"sheet", Text, R"(The sheet's name. By default the first that is not hidden is read, and "Sheet1" is written.)"},
      {.name = "range",
       .kind = Text,
       .description = R"(The cells to read, with their header: "B3:F100", "B3:F", "B:F", "3:100" or "B3".)",
       .for_targets = false},
      header_option(),
      other_columns_option(),
  };
}

}  // namespace

const Format& xlsx_format() {
  static const Format format = {
      .name = "xlsx",
      .description = "A sheet of an Excel workbook.",
      .extensions = {".xlsx"},
      .options = options(),
      .row_type = row_type,
      .validate = validate,
      .open_reader = validated<validate, Direction::Read, xlsx::open_reader>,
      .open_writer = validated<validate, Direction::Write, xlsx::open_writer>,
      .infer = validated<validate, Direction::Read, xlsx::infer>,
  };
  return format;
}

}  // namespace tenon::formats
