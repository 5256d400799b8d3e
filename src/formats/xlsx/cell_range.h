#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tenon::formats::xlsx {

/// The size of a sheet in Excel. Columns count from 0, and rows from 1.
inline constexpr uint32_t most_columns = 16'384;
inline constexpr int64_t most_rows = 1'048'576;

struct CellRange {
  /// "B3:F100", or with parts left open: "B3:F", "B:F", "3:100", "B3".
  static std::optional<CellRange> parse(std::string_view text);

  uint32_t width() const { return last_column - first_column + 1; }

  uint32_t first_column = 0;
  uint32_t last_column = most_columns - 1;
  int64_t first_row = 1;
  int64_t last_row = INT64_MAX;
};

/// Takes the letters off the start of "AB12" and gives their column; nothing if there are none or too many.
std::optional<uint32_t> take_column(std::string_view& reference);

/// Such as "AB12".
std::string cell_name(uint32_t column, int64_t row);

}  // namespace tenon::formats::xlsx
