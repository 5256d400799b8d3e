#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "values/calendar.h"
#include "values/decimal.h"
#include "values/digits.h"

/// The default spelling of each type, written in place. Each function returns the end of what it wrote, and may spoil
/// up to 32 bytes after that, which the padding of a buffer or an arena allows for.
namespace tenon {

/// No value but text, bytes and json takes more.
inline constexpr size_t most_printed_bytes = 42;

/// For text with padding after it, as all text in a column has. The two may not overlap.
inline char* print_text(char* out, std::string_view text) {
  if (text.size() <= 32) [[likely]] {
    std::memmove(out, text.data(), 16);
    std::memmove(out + 16, text.data() + 16, 16);
  } else {
    std::memcpy(out, text.data(), text.size());
  }
  return out + text.size();
}

inline char* print_bool(char* out, bool value) {
  std::memcpy(out, value ? "true" : "fals", 4);
  out[4] = 'e';
  return out + 5 - value;
}

char* print_long_unsigned(char* out, uint64_t value);

inline char* print_unsigned(char* out, uint64_t value) {
  if (value >= 100'000'000) [[unlikely]]
    return print_long_unsigned(out, value);
  const uint64_t digits = spread_digits(static_cast<uint32_t>(value));
  const int zero_bits = std::countr_zero(digits | uint64_t{1} << 56) & 56;
  store_word(out, (digits | each_byte('0')) >> zero_bits);
  return out + 8 - zero_bits / 8;
}

inline char* print_int(char* out, int64_t value) {
  *out = '-';
  return print_unsigned(out + (value < 0), value < 0 ? -static_cast<uint64_t>(value) : value);
}

/// The last `count` digits, 1 to 8, of a value below 100,000,000, with zeros in front.
inline char* print_digits(char* out, uint32_t value, int count) {
  store_word(out, (spread_digits(value) | each_byte('0')) >> (64 - 8 * count));
  return out + count;
}

char* print_long_decimal(char* out, Int128 units, int scale);

inline char* print_decimal(char* out, Int128 units, int scale) {
  if (static_cast<UInt128>(units) + 99'999'999 > 199'999'998 || scale < 1 || scale > 7) [[unlikely]]
    return print_long_decimal(out, units, scale);
  const auto value = static_cast<int32_t>(units);
  *out = '-';
  out += value < 0;
  const uint64_t digits = spread_digits(value < 0 ? -value : value);
  const int zero_bits = std::countr_zero(digits | uint64_t{1} << (56 - 8 * scale)) & 56;
  store_word(out, (digits | each_byte('0')) >> zero_bits);
  out += 8 - zero_bits / 8 - scale;
  store_word(out, (digits | each_byte('0')) >> (64 - 8 * scale) << 8 | '.');
  return out + 1 + scale;
}

/// The shortest digits that read back: `0.1`, `1000`, `1e+16`; and `NaN`, `Infinity`, `-Infinity`, which JSON lacks.
char* print_float(char* out, double value);

/// For a year outside 0 to 9999, which gets a sign.
char* print_far_date(char* out, CivilDate date);

inline char* print_date(char* out, int64_t days) {
  const CivilDate date = civil_from_days(days);
  if (static_cast<unsigned>(date.year) > 9999) [[unlikely]]
    return print_far_date(out, date);
  const uint64_t digits = spread_digits(date.year * 10000 + date.month * 100 + date.day);
  constexpr uint64_t year_and_month = 0x2D30302D30303030;  // "0000-00-"
  store_word(out, (digits & 0xFFFFFFFF) | (digits & 0xFFFF00000000) << 8 | year_and_month);
  store_word(out + 8, digits >> 48 | 0x3030);
  return out + 10;
}

/// Nothing, or a point and 3 or 6 digits.
inline char* print_fraction(char* out, uint32_t micros) {
  if (micros == 0) return out;
  *out = '.';
  return print_digits(out + 1, micros, 6) - (micros % 1000 ? 0 : 3);
}

/// For microseconds since midnight.
inline char* print_time(char* out, int64_t micros) {
  const auto seconds = static_cast<uint32_t>(static_cast<uint64_t>(micros) / micros_per_second);
  const uint64_t pairs = seconds / 3600 | uint64_t{seconds / 60 % 60} << 24 | uint64_t{seconds % 60} << 48;
  const uint64_t tens = (pairs * 103 >> 10) & 0x000F00000F00000F;
  store_word(out, tens | (pairs - 10 * tens) << 8 | 0x30303A30303A3030);  // "00:00:00"
  return print_fraction(out + 8, static_cast<uint32_t>(micros - seconds * micros_per_second));
}

inline char* print_datetime(char* out, int64_t micros) {
  out = print_date(out, floor_div(micros, micros_per_day));
  *out = 'T';
  return print_time(out + 1, floor_mod(micros, micros_per_day));
}

inline char* print_timestamp(char* out, int64_t micros) {
  out = print_datetime(out, micros);
  *out = 'Z';
  return out + 1;
}

/// `PT0S`, `PT1.500S`, `P1DT2H30M`, `-PT5M`. A day is 24 hours.
char* print_duration(char* out, int64_t micros);

}  // namespace tenon
