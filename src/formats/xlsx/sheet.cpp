#include "formats/xlsx/sheet.h"

#include <fmt/format.h>

#include "formats/header.h"
#include "formats/xlsx/cell_text.h"

namespace tenon::formats::xlsx {
namespace {

constexpr size_t most_seen_bytes = size_t{16} << 20;
constexpr size_t bytes_between_releases = size_t{4} << 20;
constexpr std::string_view position_prefix = "column_";

}  // namespace

Sheet::Sheet(const ReadSpec& spec, io::Input& input)
    : range_(CellRange::parse(spec.options.text("range").value_or("A1")).value_or(CellRange{})),
      workbook_(spec, input),
      cutter_(spec, workbook_.archive(), workbook_.sheet_part(), "sheetData", "row") {}

void Sheet::look_ahead(size_t most, const std::function<bool(const RowScanner&)>& see) {
  Arena arena;
  size_t seen_bytes = 0;
  for (size_t index = 0; seen_bytes < most_seen_bytes; arena.reset()) {
    if (index == seen_.size() && !cutter_.fetch(seen_.emplace_back())) return seen_.pop_back();
    const size_t wanted = most;
    for (RowScanner row(workbook_, range_, seen_[index], arena); row.next();) {
      if (!see(row) || --most == 0) return;
    }
    if (most == wanted)
      seen_.erase(seen_.begin() + static_cast<ptrdiff_t>(index));
    else
      seen_bytes += seen_[index++].text().size();
  }
}

std::vector<std::string> Sheet::texts_of(const RowScanner& row) const {
  Arena arena;
  std::vector<std::string> texts(row.cells().back().column + 1);
  for (const Cell& cell : row.cells())
    texts[cell.column] = text_of(cell, Kind::Text, workbook_.counts_from_1904(), arena).text;
  return texts;
}

bool Sheet::fetch(ItemBlock& block) {
  if (seen_.empty()) {
    if (!cutter_.fetch(block)) return false;
  } else {
    block = std::move(seen_.front());
    seen_.pop_front();
  }
  if ((unreleased_bytes_ += block.text().size()) > bytes_between_releases) {
    workbook_.release_pages();
    unreleased_bytes_ = 0;
  }
  return true;
}

std::string name_by_position(size_t column) { return fmt::format("{}{}", position_prefix, column + 1); }

std::vector<size_t> find_header(Sheet& sheet, const Spec& spec, std::vector<std::string>& header) {
  // Columns may hold values past the last name of the header.
  size_t least_width = 0;
  for (const Field& field : spec.row.fields())
    if (field.name.starts_with(position_prefix))
      least_width = std::max<size_t>(least_width, parse_count(field.name.substr(position_prefix.size())).value_or(0));
  if (least_width > most_columns) least_width = 0;

  HeaderFinder finder(spec.row.with_options({}), spec.file);
  std::optional<std::vector<size_t>> columns;
  sheet.look_ahead(header_search_rows, [&](const RowScanner& row) {
    header = sheet.texts_of(row);
    if (column_names(header).empty()) return true;
    header.resize(std::max(header.size(), least_width));
    if (least_width > 0 && column_names(header).size() < least_width)
      header[least_width - 1] = name_by_position(least_width - 1);
    columns = finder.match(header, row.number());
    if (columns) sheet.start_below(row.number());
    return !columns;
  });
  if (columns) return *columns;
  Failure failure = finder.not_found();
  if (const std::string sheets = sheet.workbook().list_sheets(); !sheets.empty()) {
    failure.message = fmt::format("in the sheet {}: {}", quote_value(sheet.workbook().sheet_name()), failure.message);
    if (!spec.options.has("sheet")) failure.hint = fmt::format("`sheet:` picks one of {}", sheets);
  }
  throw failure;
}

}  // namespace tenon::formats::xlsx
