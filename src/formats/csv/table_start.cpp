#include "formats/csv/table_start.h"

#include <numeric>

#include "base/codes.h"
#include "formats/csv/csv.h"
#include "formats/csv/top_rows.h"
#include "formats/header.h"

namespace tenon::formats::csv {
namespace {

Failure broken_header(const std::string& file, int64_t line) {
  Failure failure(codes::malformed_file, "a quote in the header is not closed where its cell ends", file, line);
  failure.hint = R"(if the file's quotes are plain text, add `quote: ""`)";
  return failure;
}

TopRow find_declared_header(const Spec& spec, TopRows& top, const BlockCutter& cutter, std::vector<size_t>& columns) {
  HeaderFinder finder(spec.row, spec.file);
  const int64_t first_line = cutter.line();
  bool saw_cells = false;
  for (size_t tried = 0; tried < header_search_rows && !top.at_end(); ++tried, top.skip_line()) {
    for (const char separator : top.separators()) {
      TopRow row = top.peek(separator);
      if (!row.is_well_formed) continue;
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
  for (size_t tried = 0; tried < header_search_rows && !top.at_end(); ++tried, top.skip_line()) {
    TopRow row = top.peek();
    if (!row.is_well_formed) throw broken_header(spec.file, cutter.line());
    if (row.used_width() > 0) return row;
  }
  throw Failure(codes::not_in_file, "the file is empty: it has no header", spec.file);
}

/// With no header to go by, the separator that gives the declared number of cells comes first.
TopRow find_first_data(const Spec& spec, TopRows& top, size_t width) {
  if (width == 1 && !takes_columns_from_header(spec)) return top.peek(top.separators()[0]);
  while (!top.at_end() && top.peek().size > 0 && top.peek().cells == std::vector<std::string>(1)) top.skip_line();
  for (const char separator : top.separators())
    if (TopRow row = top.peek(separator); row.is_well_formed && width > 1 && row.cells.size() == width) return row;
  return top.peek();
}

}  // namespace

TableStart find_table_start(const Spec& spec, BlockCutter& cutter) {
  TopRows top(spec.options, cutter);
  TableStart start{.delimiters = delimiters_of(spec.options), .has_header = spec.options.flag("header").value_or(true)};
  const bool has_shape = spec.row.is(Kind::Record);
  TopRow row;
  if (start.has_header) {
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
