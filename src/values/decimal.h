#pragma once

#include <array>
#include <cstdint>

#include "values/column.h"

/// Exact arithmetic on decimals, held as units of their last place. Scales run from 0 to 38. A function that returns
/// a bool gives false, and no result, where the result would have more than 38 digits.
namespace tenon {

using UInt128 = unsigned __int128;

inline constexpr std::array<Int128, max_precision + 1> powers_of_ten = [] {
  std::array<Int128, max_precision + 1> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

/// With `Exact`, a result that would need rounding is refused.
enum class Rounding : uint8_t { HalfAway, HalfEven, Floor, Ceiling, TowardZero, Exact };

constexpr bool fits_64_bits(Int128 units) { return units == static_cast<int64_t>(units); }
constexpr UInt128 magnitude(Int128 units) { return units < 0 ? -static_cast<UInt128>(units) : units; }
constexpr bool fits_precision(Int128 units, int precision = max_precision) {
  return magnitude(units) < static_cast<UInt128>(powers_of_ten[precision]);
}

/// Both have the same scale. To subtract, negate `b`.
inline bool add_decimals(Int128 a, Int128 b, Int128& sum) {
  return !__builtin_add_overflow(a, b, &sum) && (fits_64_bits(sum) || fits_precision(sum));
}
/// The sum has the larger of the scales.
bool add_decimals(Int128 a, int a_scale, Int128 b, int b_scale, Int128& sum);

/// The product's scale is the sum of the scales.
inline bool multiply_decimals(Int128 a, Int128 b, Int128& product) {
  if (fits_64_bits(a) && fits_64_bits(b)) [[likely]] {
    product = Int128{static_cast<int64_t>(a)} * static_cast<int64_t>(b);  // At most 2^126, which has 38 digits.
    return true;
  }
  return !__builtin_mul_overflow(a, b, &product) && fits_precision(product);
}

/// `a` × 10^`shift` ÷ `b`, worked out in 256 bits and rounded once. `b` is not 0, and `shift` is from -76 to 76. For a
/// quotient of scale `s`, `shift` is `s` - a's scale + b's scale.
bool divide_decimals(Int128 a, Int128 b, int shift, Rounding rounding, Int128& quotient);

/// The remainder has the sign of `a` and the larger of the scales. `b` is not 0.
Int128 decimal_remainder(Int128 a, int a_scale, Int128 b, int b_scale);

/// Either scale may also be negative, down to -38: to round to hundreds, rescale to -2 and then from -2 to 0.
inline bool rescale(Int128 units, int from, int to, Rounding rounding, Int128& result) {
  if (to >= from && to - from <= max_precision) return multiply_decimals(units, powers_of_ten[to - from], result);
  return divide_decimals(units, 1, to - from, rounding, result);
}

/// Below, at or above 0 as `a` is below, equal to or above `b`.
int compare_decimals(Int128 a, int a_scale, Int128 b, int b_scale);

/// The nearest double.
double decimal_to_double(Int128 units, int scale);
/// Through the shortest digits that read back as `value`. False also for infinity and NaN.
bool decimal_from_double(double value, int scale, Rounding rounding, Int128& units);

}  // namespace tenon
