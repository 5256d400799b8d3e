#pragma once

#include <cstdint>
#include <string_view>

namespace tenon::formats::xlsx {

/// What a cell's format says about its number. In a workbook nothing else tells a date from an amount.
struct NumberFormat {
  enum class Shows : uint8_t { Number, Date, DateTime, Time, Elapsed };

  /// For a code such as `dd/mm/yyyy`.
  static NumberFormat of_code(std::string_view code);
  /// For the formats that have a number and no code.
  static NumberFormat built_in(uint32_t id);

  Shows shows = Shows::Number;
  uint8_t zero_padded_width = 0;  ///< 5 for `00000`, the format of postal codes.
};

}  // namespace tenon::formats::xlsx
