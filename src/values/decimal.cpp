#include "values/decimal.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "values/print.h"

namespace tenon {
namespace {

constexpr UInt128 too_large = powers_of_ten[max_precision];

/// False, with `value` unchanged, if the result has more than 128 bits.
bool shift_left(UInt128& value, int places) {
  UInt128 shifted = 0;
  if (places > max_precision) return value == 0;
  if (__builtin_mul_overflow(value, static_cast<UInt128>(powers_of_ten[places]), &shifted)) return false;
  value = shifted;
  return true;
}

Int128 with_sign(UInt128 size, bool negative) { return static_cast<Int128>(negative ? -size : size); }

struct Division {
  UInt128 quotient;  ///< At least `too_large` if it does not fit.
  UInt128 remainder;
};

Division divide(UInt128 a, UInt128 b) {
  if ((a | b) >> 64 == 0)
    return {static_cast<uint64_t>(a) / static_cast<uint64_t>(b), static_cast<uint64_t>(a) % static_cast<uint64_t>(b)};
  return {a / b, a % b};
}

/// `a` × 10^`places` ÷ `b`. Where the product is too wide, it is long division, by additions that cannot overflow.
Division divide_shifted(UInt128 a, int places, UInt128 b) {
  if (shift_left(a, places)) [[likely]]
    return divide(a, b);
  Division result = divide(a, b);
  for (; places > 0; --places) {
    const UInt128 carried = std::exchange(result.remainder, 0);
    result.quotient = std::min(result.quotient, too_large / 10) * 10;
    for (int i = 0; i < 10; ++i) {
      result.remainder += carried;
      if (result.remainder < b) continue;
      result.remainder -= b;
      ++result.quotient;
    }
  }
  return result;
}

bool rounds_away(Rounding rounding, const Division& division, UInt128 divisor, bool negative) {
  const UInt128 rest = divisor - division.remainder;
  switch (rounding) {
    case Rounding::HalfAway:
      return division.remainder >= rest;
    case Rounding::HalfEven:
      return division.remainder > rest || (division.remainder == rest && division.quotient % 2 == 1);
    case Rounding::Floor:
      return negative && division.remainder != 0;
    case Rounding::Ceiling:
      return !negative && division.remainder != 0;
    default:
      return false;
  }
}

}  // namespace

bool add_decimals(Int128 a, int a_scale, Int128 b, int b_scale, Int128& sum) {
  if (a_scale > b_scale) return add_decimals(b, b_scale, a, a_scale, sum);
  // `a` may pass 38 digits on its way, if `b` brings it back.
  UInt128 size = magnitude(a);
  if (!shift_left(size, b_scale - a_scale) || size >= 2 * too_large) return false;
  const bool overflows = a < 0 ? __builtin_sub_overflow(b, size, &sum) : __builtin_add_overflow(b, size, &sum);
  return !overflows && fits_precision(sum);
}

bool divide_decimals(Int128 a, Int128 b, int shift, Rounding rounding, Int128& quotient) {
  const bool negative = (a < 0) != (b < 0);
  UInt128 divisor = magnitude(b);
  // Any divisor over twice the largest decimal rounds alike.
  if (shift < 0 && !shift_left(divisor, -shift)) divisor = ~UInt128{0};
  Division division = divide_shifted(magnitude(a), std::max(shift, 0), divisor);
  if (rounding == Rounding::Exact && division.remainder != 0) return false;
  division.quotient += rounds_away(rounding, division, divisor, negative);
  quotient = with_sign(division.quotient, negative);
  return division.quotient < too_large;
}

Int128 decimal_remainder(Int128 a, int a_scale, Int128 b, int b_scale) {
  UInt128 divisor = magnitude(b);
  if (a_scale > b_scale && !shift_left(divisor, a_scale - b_scale)) return a;
  return with_sign(divide_shifted(magnitude(a), std::max(b_scale - a_scale, 0), divisor).remainder, a < 0);
}

int compare_decimals(Int128 a, int a_scale, Int128 b, int b_scale) {
  if (a_scale > b_scale) return -compare_decimals(b, b_scale, a, a_scale);
  Int128 scaled = 0;
  if (!multiply_decimals(a, powers_of_ten[b_scale - a_scale], scaled)) return a < 0 ? -1 : 1;
  return (scaled > b) - (scaled < b);
}

double decimal_to_double(Int128 units, int scale) {
  // Both sides are exact as doubles, so the division rounds once.
  if (magnitude(units) <= uint64_t{1} << 53 && scale <= 18)
    return static_cast<double>(static_cast<int64_t>(units)) /
           static_cast<double>(static_cast<int64_t>(powers_of_ten[scale]));
  char text[most_printed_bytes + padding];
  double value = 0;
  fast_float::from_chars(text, print_decimal(text, units, scale), value);
  return value;
}

bool decimal_from_double(double value, int scale, Rounding rounding, Int128& units) {
  if (!std::isfinite(value)) return false;
  char text[32];
  const char* end = std::to_chars(text, std::end(text), std::abs(value), std::chars_format::scientific).ptr;
  int64_t digits = 0;
  int places = -1;
  const char* at = text;
  for (; *at != 'e'; ++at) {
    if (*at == '.') continue;
    digits = digits * 10 + (*at - '0');
    ++places;
  }
  int exponent = 0;
  std::from_chars(at + 1 + (at[1] == '+'), end, exponent);
  const int shift = std::clamp(scale + exponent - places, -2 * max_precision, 2 * max_precision);
  return divide_decimals(value < 0 ? -digits : digits, 1, shift, rounding, units);
}

}  // namespace tenon
