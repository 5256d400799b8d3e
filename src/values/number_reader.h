#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "values/decimal.h"
#include "values/digits.h"
#include "values/misread.h"
#include "values/spelling.h"
#include "values/value_reader.h"

namespace tenon {

/// Reads an int, a decimal or a float.
class NumberReader {
 public:
  NumberReader(const Type& type, const Spelling& spelling, Dialect dialect);

  /// Any spelling, trimmed. An int is a decimal with no places.
  Reading<Int128> read_exact(std::string_view text) const;
  Reading<double> read_float(std::string_view text) const;

  /// The quick ways take padded text, and give false for all that the others must look at.
  [[gnu::always_inline]] static bool read_int_quickly(std::string_view text, int64_t& value) {
    const bool negative = *text.data() == '-';
    const char* digits = text.data() + negative;
    const size_t count = text.size() - negative;
    uint64_t size = 0;
    if (count - 1 < 8) [[likely]] {
      if (!join(first_digits(digits, count), size)) return false;
    } else if (count - 1 >= 18 || !join_many(digits, count, size)) {
      return false;
    }
    value = static_cast<int64_t>(negative ? -size : size);
    return true;
  }

  [[gnu::always_inline]] bool read_decimal_quickly(std::string_view text, Int128& units) const {
    const bool negative = *text.data() == '-';
    const char* start = text.data() + negative;
    const size_t count = text.size() - negative;
    if (count - 2 >= 7) return read_long_decimal(text, units);
    uint64_t digits = first_digits(start, count);
    const uint64_t marks = non_digits(digits);
    size_t places = implied_places_;
    if (marks) {
      const int mark_bit = std::countr_zero(marks) - 7;
      places = 7 - static_cast<size_t>(mark_bit) / 8;
      if (!is_sure_mark(start[count - 1 - places], places)) return false;
      const uint64_t before = (uint64_t{1} << mark_bit) - 1;
      digits = (digits & before) << 8 | (digits & ~before << 8);
    }
    uint64_t size = 0;
    return join(digits, size) && scale_up(size, places, negative, units);
  }

  /// `1,234.50` or `1.234,50`, where one mark tells what the other is.
  bool read_grouped_quickly(std::string_view text, Int128& units) const;
  bool read_float_quickly(std::string_view text, double& value) const;

 private:
  /// One to eight bytes as digits, with zeros in front.
  static uint64_t first_digits(const char* text, size_t count) {
    return (load_word(text) ^ each_byte('0')) << (64 - 8 * count);
  }
  static bool join(uint64_t digits, uint64_t& size) {
    size = join_digits(digits);
    return !non_digits(digits);
  }
  /// Up to 18 digits.
  static bool join_many(const char* digits, size_t count, uint64_t& size);

  bool is_sure_mark(char mark, size_t places) const {
    return (mark == '.' ? places_after_point_ : mark == ',' ? places_after_comma_ : 0) >> places & 1;
  }
  bool scale_up(uint64_t size, size_t places, bool negative, Int128& units) const {
    const Factor& factor = factors_[places];
    const auto scaled = static_cast<int64_t>(size * factor.power);
    units = negative ? -scaled : scaled;
    return size < factor.limit;
  }
  bool read_long_decimal(std::string_view text, Int128& units) const;

  /// Rewrites a number as C does, such as `-1234.5e3`.
  Reading<std::string> normalize(std::string_view text) const;
  std::unexpected<Misread> not_a_number(std::string_view detail = {}) const;

  /// What turns digits with so many places into units, if they are below `limit`.
  struct Factor {
    uint64_t power = 0;
    uint64_t limit = 0;
  };
  std::array<Factor, max_precision + 1> factors_{};
  /// Bit `n` says that with `n` digits after it, the mark can only be the decimal one.
  uint32_t places_after_point_ = 0;
  uint32_t places_after_comma_ = 0;
  size_t implied_places_ = 0;

  Type type_;
  std::optional<std::string> decimal_;
  std::optional<std::string> thousands_;
  bool implied_;
  bool semicolons_;
};

}  // namespace tenon
