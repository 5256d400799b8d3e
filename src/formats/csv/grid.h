#pragma once

#include <vector>

#include "formats/csv/scanner.h"
#include "formats/csv/table_start.h"
#include "values/column.h"

namespace tenon::formats::csv {

/// The cells of one block, by row and column.
class Grid {
 public:
  Grid(const TableStart& table, bool ragged) : table_(table), ragged_(ragged) {}

  /// Leaves out the empty rows, and gives a fault to each that is malformed. `text` has padding, which starts with a
  /// line end.
  void arrange(std::string_view text, const Marks& marks, bool has_quotes, Decoded& decoded);

  size_t size() const { return rows_.size(); }
  /// Without its line end.
  std::string_view record(size_t row) const { return {text_.data() + rows_[row].start, text_.data() + rows_[row].end}; }
  /// These columns as text, without quotes. An empty cell is null.
  std::span<const Column> take_columns(std::span<const size_t> columns, Arena& arena) const;

 private:
  struct Row {
    uint32_t start;
    uint32_t end;
    uint32_t first_cell;
    uint32_t cell_count;
  };
  /// A quoted cell that is not simply the text between its quotes.
  struct OddCell {
    uint32_t row;
    bool is_malformed;
  };

  std::string_view cell(const Row& row, size_t column) const;
  bool is_empty(const Row& row) const;
  void check_width(const Row& row, Faults& faults);
  void find_odd_cells(std::span<const uint32_t> after_quotes, Faults& faults);
  template <bool IsPlain, bool MayBeQuoted>
  void take_cells(std::span<const Row> rows, size_t column, std::string_view* texts, uint8_t* nulls) const;

  const TableStart& table_;
  bool ragged_;
  std::string_view text_;
  const uint32_t* cell_ends_ = nullptr;
  bool has_quotes_ = false;
  size_t least_cells_ = 0;  ///< Of any row, up to the width.
  std::vector<Row> rows_;
  std::vector<std::vector<OddCell>> odd_cells_;  ///< For each column.
};

}  // namespace tenon::formats::csv
