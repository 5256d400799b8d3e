#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/fault.h"
#include "formats/format.h"

/// Header rows of tables, as in CSV and workbooks.
namespace tenon::formats {

using HeaderCells = std::span<const std::string>;

/// The header is looked for in this many rows at the top of a file.
inline constexpr size_t header_search_rows = 1000;

/// A name for each column: its cell, trimmed. An empty cell gives "column_3", and a repeated name "name_2". Empty
/// cells at the end give no column.
std::vector<std::string> column_names(HeaderCells cells);

/// `header:` and `others:`.
OptionSpec header_option();
OptionSpec other_columns_option();

/// Adds what keeps a row type, if there is one, from being a row of cells.
void add_table_problems(const Type& row, Direction direction, std::vector<OptionProblem>& problems);

/// Whether the row type needs the header: there is no shape, or there is `others: "keep"`.
bool takes_columns_from_header(const Spec& spec);

/// The declared fields, if `declared` is valid, and a text field for every other column, all in the file's order.
Type type_with_other_columns(const Type& declared, HeaderCells cells);

/// What stands around a row that is wider than those above it.
struct TitleSigns {
  bool has_gap_above = false;
  bool first_row_is_one_cell = false;
  bool has_values_below = false;
  size_t filled_cells = 0;
  /// The rows that are not blank, and those of them that are wide too.
  size_t rows_above = 0;
  size_t rows_below = 0;
  size_t wide_rows_below = 0;
};

/// Whether the rows above are a title. Taking them for one drops them, so a list with a few notes must not pass.
bool shows_title(const TitleSigns& signs);

/// Finds the first row that holds every declared name, ignoring case, spaces and `_`.
class HeaderFinder {
 public:
  HeaderFinder(Type row, std::string file);

  /// For each field its column, if this row is the header. It throws if a name fits two columns equally well, or if
  /// the type came from `type_with_other_columns` and this header has a column that would be lost.
  std::optional<std::vector<size_t>> match(HeaderCells cells, int64_t line);
  /// Names the missing columns, and lists those of the row that came nearest.
  Failure not_found() const;

 private:
  Type row_;
  std::string file_;
  std::vector<std::string> nearest_;
  std::vector<std::string> missing_;
  int64_t nearest_line_ = 0;
};

}  // namespace tenon::formats
