#include "formats/csv/table_start.h"

#include <numeric>

#include "base/codes.h"
#include "formats/csv/csv.h"
#include "formats/csv/top_rows.h"
#include "formats/header.h"
#include "values/value_reader.h"

namespace tenon::formats::csv {
namespace {

/// Matching names is slow, so the search for a header also ends after this many cells.
constexpr size_t header_search_cells = 2'000'000;

Failure broken_header(const std::string& file, int64_t line) {
  Failure failure(codes::malformed_file, "a quote in the header is not closed where its cell ends", file, line);
  failure.hint = R"(if the file's quotes are plain text, add `quote: ""`)";
  return failure;
}

TopRow find_declared_header(const Spec& spec, TopRows& top, const BlockCutter& cutter, std::vector<size_t>& columns) {
  HeaderFinder finder(spec.row, spec.file);
  const int64_t first_line = cutter.line();
  bool saw_cells = false;
  size_t cell_count = 0;
  for (size_t tried = 0; tried < header_search_rows && !top.at_end(); ++tried, top.skip_lines(1)) {
    if (cell_count > header_search_cells) break;
    for (const char separator : top.separators()) {
      TopRow row = top.peek(separator);
      if (!row.is_well_formed) continue;
      cell_count += row.cells.size();
      saw_cells |= tried == 0;
      auto found = finder.match(row.cells, cutter.line());
      if (!found) continue;
      columns = std::move(*found);
      return row;
    }
  }
  throw saw_cells || cutter.line() == first_line ? finder.not_found() : broken_header(spec.file, first_line);
}

TopRow find_first_header(const Spec& spec, TopRows& top, const BlockCutter& cutter) {
  for (size_t tried = 0; tried < header_search_rows && !top.at_end(); ++tried, top.skip_lines(1)) {
    TopRow row = top.peek();
    // A name may hold another separator, as in `id;Name, first;city`.
    for (const char separator : top.separators()) {
      TopRow other = top.peek(separator);
      if (other.is_well_formed && other.cells.size() > std::max<size_t>(row.cells.size(), 1)) row = std::move(other);
    }
    if (!row.is_well_formed) throw broken_header(spec.file, cutter.line());
    if (row.used_width() > 0) return row;
  }
  const bool skips = spec.options.number("skip").value_or(0) > 0;
  throw Failure(
      codes::not_in_file,
      skips ? "`skip:` passes over the whole file, and leaves no header" : "the file is empty: it has no header",
      spec.file);
}

/// UTF-16 with no byte order mark is often valid UTF-8 too, with a zero beside every letter.
void refuse_zero_in_header(const Spec& spec, const BlockCutter& cutter) {
  if (!cutter.ahead().substr(0, 2).contains('\0')) return;
  Failure failure(codes::malformed_file, "the header holds a zero byte, as UTF-16 does", spec.file, cutter.line());
  failure.hint = R"(name its encoding, as in `encoding: "UTF-16LE"`)";
  throw failure;
}

/// How many of the declared fields take their cells.
size_t count_fitting_cells(const Spec& spec, const TopRow& row) {
  size_t count = 0;
  for (size_t index = 0; spec.row.is(Kind::Record) && index < spec.row.fields().size(); ++index)
    count += ValueReader(spec.row.fields()[index].type, {}, spec.options).accepts(row.cells[index]);
  return count;
}

/// With no header to go by, the separator is the one under which the first row fits the shape best.
TopRow find_first_data(const Spec& spec, TopRows& top, size_t width) {
  if (width == 1 && !takes_columns_from_header(spec)) return top.peek(top.separators()[0]);
  // In a table that may have one column, an empty line is a row.
  const auto is_empty_line = [&] { return top.peek().cells == std::vector<std::string>(1); };
  for (size_t tried = 0; width > 1 && tried < header_search_rows && is_empty_line(); ++tried) top.skip_lines(1);
  std::optional<TopRow> best;
  const auto fit = [&](const TopRow& row) {
    return std::pair(count_fitting_cells(spec, row), row.cells.size() == width);
  };
  for (const char separator : top.separators()) {
    TopRow row = top.peek(separator);
    const bool is_possible = row.is_well_formed && row.cells.size() >= std::max<size_t>(width, 2);
    if (is_possible && (!best || fit(row) > fit(*best))) best = std::move(row);
  }
  return best ? *best : top.peek();
}

}  // namespace

TableStart find_table_start(const Spec& spec, BlockCutter& cutter) {
  TopRows top(spec, cutter);
  TableStart start{.delimiters = delimiters_of(spec.options), .has_header = spec.options.flag("header").value_or(true)};
  const bool has_shape = spec.row.is(Kind::Record);
  TopRow row;
  if (start.has_header) {
    refuse_zero_in_header(spec, cutter);
    row = has_shape ? find_declared_header(spec, top, cutter, start.columns) : find_first_header(spec, top, cutter);
    start.width = row.used_width();
    cutter.skip(row.size);
  } else {
    start.width = has_shape ? spec.row.fields().size() : 0;
    start.columns.resize(start.width);
    std::iota(start.columns.begin(), start.columns.end(), 0);
    row = find_first_data(spec, top, start.width);
  }
  start.delimiters.separator = row.separator;
  start.first_row = std::move(row.cells);
  return start;
}

}  // namespace tenon::formats::csv
