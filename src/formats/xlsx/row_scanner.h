#pragma once

#include <span>
#include <vector>

#include "base/arena.h"
#include "formats/xlsx/cell_range.h"
#include "formats/xlsx/item_cutter.h"
#include "formats/xlsx/tag_scanner.h"
#include "formats/xlsx/workbook.h"

namespace tenon::formats::xlsx {

/// A cell that holds something.
struct Cell {
  /// An error such as `#N/A` is text. `Unsaved` is a formula whose result is not in the file.
  enum class Holds : uint8_t { Number, Text, Bool, IsoDate, Unsaved };

  std::string_view value;  ///< With padding.
  uint32_t column = 0;     ///< From the first of the range.
  NumberFormat format;
  Holds holds = Holds::Number;
};

/// Reads the rows of one block that lie in a range.
class RowScanner {
 public:
  /// Text that had to be unescaped goes into the arena.
  RowScanner(const Workbook& workbook, const CellRange& range, ItemBlock& block, Arena& arena);

  /// Moves to the next row with a cell that holds something; false if there is none.
  bool next();
  /// From 1.
  int64_t number() const { return number_; }
  /// In order of column.
  std::span<const Cell> cells() const { return {cells_.data(), count_}; }

 private:
  enum class Written : uint8_t { Number, Shared, Text, Bool, IsoDate };

  void read_cells(const Tag& row);
  const char* read_plain_cell(const char* at);
  void read_any_cell(const Tag& cell);
  void add(uint32_t column, uint32_t style, Written written, std::string_view value);
  [[noreturn]] void fail(uint32_t column, std::string_view how) const;

  const Workbook& workbook_;
  CellRange range_;
  Arena& arena_;
  TagScanner scanner_;
  int64_t number_;
  uint32_t next_column_ = 0;
  std::vector<Cell> cells_;
  size_t count_ = 0;
  std::string scratch_;
};

}  // namespace tenon::formats::xlsx
