#pragma once

#include <string_view>

#include "base/arena.h"
#include "formats/xlsx/row_scanner.h"
#include "types/type.h"

namespace tenon::formats::xlsx {

/// The days from a workbook's day 0 to 1970-01-01, for dates from March 1900 on.
inline constexpr int64_t days_from_1900 = 25'569;
inline constexpr int64_t days_from_1904 = 24'107;

struct CellText {
  std::string_view text;  ///< With padding.
  Kind kind;              ///< `Text`, `Bool`, `Float` for any number, or a kind of time.
};

/// A cell in the default spelling of what it holds. A number is a time if its format says so, or if `wanted` is one.
CellText text_of(const Cell& cell, const Type& wanted, bool from_1904, Arena& arena);

}  // namespace tenon::formats::xlsx
