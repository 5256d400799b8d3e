#include "values/print.h"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>

namespace tenon {
namespace {

constexpr uint32_t eight_digits = 100'000'000;

/// The last `count` digits, with zeros in front.
char* print_padded(char* out, UInt128 value, int count) {
  if (count <= 8) return print_digits(out, static_cast<uint32_t>(value), count);
  const UInt128 high = value >> 64 ? value / eight_digits : static_cast<uint64_t>(value) / eight_digits;
  return print_digits(print_padded(out, high, count - 8), static_cast<uint32_t>(value - high * eight_digits), 8);
}

char* print_whole(char* out, UInt128 value) {
  if (value >> 64 == 0) return print_unsigned(out, static_cast<uint64_t>(value));
  return print_digits(print_whole(out, value / eight_digits), static_cast<uint32_t>(value % eight_digits), 8);
}

char* print_amount(char* out, uint64_t amount, char unit) {
  if (amount == 0) return out;
  out = print_unsigned(out, amount);
  *out = unit;
  return out + 1;
}

}  // namespace

char* print_long_unsigned(char* out, uint64_t value) {
  return print_digits(print_unsigned(out, value / eight_digits), value % eight_digits, 8);
}

char* print_long_decimal(char* out, Int128 units, int scale) {
  *out = '-';
  out += units < 0;
  const UInt128 size = magnitude(units);
  if (scale == 0) return print_whole(out, size);
  const auto unit = static_cast<UInt128>(powers_of_ten[scale]);
  const UInt128 whole = (size | unit) >> 64 ? size / unit : static_cast<uint64_t>(size) / static_cast<uint64_t>(unit);
  out = print_whole(out, whole);
  *out = '.';
  return print_padded(out + 1, size - whole * unit, scale);
}

char* print_float(char* out, double value) {
  // Where no exponent is needed, the printers of exact numbers lay out the digits faster than fmt does.
  if (const double size = std::abs(value); size >= 1 && size < 1e15) [[likely]] {
    const auto [digits, exponent] = fmt::detail::dragonbox::to_decimal(value);
    if (exponent >= 0) return print_int(out, static_cast<int64_t>(value));
    return print_decimal(out, value < 0 ? -Int128{digits} : Int128{digits}, -exponent);
  }
  if (std::isfinite(value)) [[likely]]
    return fmt::format_to(out, FMT_COMPILE("{}"), value);
  const std::string_view name = std::isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity";
  return std::ranges::copy(name, out).out;
}

char* print_far_date(char* out, CivilDate date) {
  return fmt::format_to(out, "{:+05}-{:02}-{:02}", date.year, date.month, date.day);
}

char* print_duration(char* out, int64_t micros) {
  *out = '-';
  out += micros < 0;
  *out++ = 'P';
  const auto size = static_cast<uint64_t>(magnitude(micros));
  out = print_amount(out, size / micros_per_day, 'D');
  if (size % micros_per_day == 0 && size != 0) return out;
  *out++ = 'T';
  out = print_amount(out, size % micros_per_day / micros_per_hour, 'H');
  out = print_amount(out, size % micros_per_hour / micros_per_minute, 'M');
  if (size % micros_per_minute == 0 && size != 0) return out;
  out = print_fraction(print_unsigned(out, size % micros_per_minute / micros_per_second), size % micros_per_second);
  *out = 'S';
  return out + 1;
}

}  // namespace tenon
