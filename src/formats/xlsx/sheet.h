#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "formats/xlsx/row_scanner.h"

namespace tenon::formats::xlsx {

/// One pass over the sheet that an endpoint names. Its first rows can be looked at before the pass.
class Sheet {
 public:
  Sheet(const ReadSpec& spec, io::Input& input);

  const Workbook& workbook() const { return workbook_; }
  /// By `range:`. Its first row moves down with `start_below`.
  const CellRange& range() const { return range_; }

  /// Shows the first rows that are not empty, until `see` gives false.
  void look_ahead(size_t most, const std::function<bool(const RowScanner&)>& see);
  /// A row as a header: the text of each column up to its last.
  std::vector<std::string> texts_of(const RowScanner& row) const;
  /// Leaves this row and those above it out of the pass.
  void start_below(int64_t row) { range_.first_row = row + 1; }

  bool fetch(ItemBlock& block);

 private:
  CellRange range_;
  Workbook workbook_;
  ItemCutter cutter_;
  std::deque<ItemBlock> seen_;
  size_t unreleased_bytes_ = 0;
};

/// Finds the header that holds the names of `spec.row`, starts the sheet below it, and gives each field's column.
/// `header` gets its cells.
std::vector<size_t> find_header(Sheet& sheet, const Spec& spec, std::vector<std::string>& header);

/// The name of a column that has none.
std::string name_by_position(size_t column);

}  // namespace tenon::formats::xlsx
