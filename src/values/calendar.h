#pragma once

#include <cstdint>

/// The Gregorian calendar, on days since 1970-01-01.
namespace tenon {

inline constexpr int64_t micros_per_second = 1'000'000;
inline constexpr int64_t micros_per_minute = 60 * micros_per_second;
inline constexpr int64_t micros_per_hour = 60 * micros_per_minute;
inline constexpr int64_t micros_per_day = 24 * micros_per_hour;

/// Dates run from 0001-01-01 to 9999-12-31. Whatever makes a date, datetime or timestamp checks that.
inline constexpr int64_t first_day = -719'162;
inline constexpr int64_t last_day = 2'932'896;
constexpr bool day_in_range(int64_t days) { return days >= first_day && days <= last_day; }
constexpr bool micros_in_range(int64_t micros) {
  return micros >= first_day * micros_per_day && micros < (last_day + 1) * micros_per_day;
}

/// For a positive divisor.
constexpr int64_t floor_div(int64_t a, int64_t b) { return a / b - (a % b < 0); }
constexpr int64_t floor_mod(int64_t a, int64_t b) { return a % b + (a % b < 0 ? b : 0); }

struct CivilDate {
  int year;
  int month;  ///< From 1.
  int day;    ///< From 1.
};

constexpr bool is_leap_year(int year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }
constexpr int days_in_month(int year, int month) {
  return month == 2 ? 28 + is_leap_year(year) : 30 + ((month ^ (month >> 3)) & 1);
}
constexpr bool is_valid_date(int64_t year, int64_t month, int64_t day) {
  return year >= 1 && year <= 9999 && month >= 1 && month <= 12 && day >= 1 &&
         day <= days_in_month(static_cast<int>(year), static_cast<int>(month));
}

// Neri and Schneider's method. Years start in March and are shifted so that all the arithmetic is unsigned; it holds
// for a million years either way.
inline constexpr uint32_t shifted_years = 400 * 2500;
inline constexpr uint32_t shifted_days = 146'097 * 2500 + 719'468;

constexpr int64_t days_from_civil(int year, int month, int day) {
  const uint32_t early = month <= 2;
  const uint32_t years = static_cast<uint32_t>(year) + shifted_years - early;
  const uint32_t months = static_cast<uint32_t>(month) + 12 * early;
  const uint32_t centuries = years / 100;
  const uint32_t days = 1461 * years / 4 - centuries + centuries / 4 + (979 * months - 2919) / 32;
  return int64_t{days} + day - 1 - shifted_days;
}

constexpr CivilDate civil_from_days(int64_t days) {
  const uint32_t quarters = 4 * (static_cast<uint32_t>(days) + shifted_days) + 3;
  const uint64_t years = uint64_t{2'939'745} * (quarters % 146'097 | 3);
  const uint32_t day_of_year = static_cast<uint32_t>(years) / 11'758'980;
  const uint32_t months = 2141 * day_of_year + 197'913;
  const uint32_t early = day_of_year >= 306;
  return {static_cast<int>(quarters / 146'097 * 100 + static_cast<uint32_t>(years >> 32) + early - shifted_years),
          static_cast<int>((months >> 16) - 12 * early), static_cast<int>((months & 0xFFFF) / 2141 + 1)};
}

/// Monday is 1 and Sunday 7.
constexpr int weekday_of(int64_t days) { return static_cast<int>(floor_mod(days + 3, 7)) + 1; }

}  // namespace tenon
