#include "functions/time_arithmetic.h"

#include "functions/exact.h"

namespace tenon::functions {
namespace {

constexpr std::string_view whole_days_only = "a date moves only by whole days";

int64_t checked_duration(Row& row, bool exists, Int128 micros) {
  if (!exists || !fits_64_bits(micros)) return row.fail(codes::overflow, "the result is too long for a duration");
  return static_cast<int64_t>(micros);
}

Kernel swapped(Kernel kernel) {
  return [kernel = std::move(kernel)](Call& call) -> const Column& {
    return run_kernel(kernel, call, {call.arguments[1], call.arguments[0]});
  };
}

/// The kernel takes the time first and the duration second.
Kernel shift(Site& site, size_t time, int sign) {
  site.binding.result = site.type(time);
  switch (site.kind(time)) {
    case Kind::Date:
      if (const Value& by = site.constant(1 - time); !by.empty() && !by.is_null() && by.as_int() % micros_per_day) {
        site.reject(1 - time, std::string(whole_days_only), "for a time of day, convert the date with `datetime(…)`");
      }
      return site.each_row([sign](Row& row, int64_t day, int64_t by) -> int64_t {
        if (by % micros_per_day) return row.fail(codes::does_not_fit, "{}", whole_days_only);
        return checked_day(row, day + sign * (by / micros_per_day));
      });
    case Kind::Time:
      return site.each_row([sign](Row& row, int64_t micros, int64_t by) -> int64_t {
        const Int128 moved = micros + sign * Int128{by};
        if (moved < 0 || moved >= micros_per_day) return row.fail(codes::overflow, "the time would pass midnight");
        return static_cast<int64_t>(moved);
      });
    case Kind::DateTime:
    case Kind::Timestamp:
      return site.each_row(
          [sign](Row& row, int64_t t, int64_t by) { return checked_micros(row, t + sign * Int128{by}); });
    case Kind::Duration:
      return site.each_row(
          [sign](Row& row, int64_t a, int64_t b) { return checked_duration(row, true, a + sign * Int128{b}); });
    default:
      return {};
  }
}

bool is_point_in_time(Kind kind) { return kind >= Kind::Date && kind <= Kind::Timestamp; }

/// Widens an int or a decimal that scales a duration, and says whether it is one.
bool take_exact(Site& site, size_t argument) {
  if (site.kind(argument) == Kind::Null) site.widen(argument, Kind::Int);
  if (site.kind(argument) != Kind::Int && site.kind(argument) != Kind::Decimal) return false;
  site.widen(argument, as_decimal(site.type(argument)));
  site.binding.result = Kind::Duration;
  return true;
}

}  // namespace

NoValue beyond_calendar(Row& row) { return row.fail(codes::overflow, "the result is outside the years 1 to 9999"); }

Kernel add_times(Site& site, bool subtract) {
  if (site.kind(0) == Kind::Null) site.widen(0, subtract ? site.type(1) : Kind::Duration);
  if (site.kind(1) == Kind::Null) site.widen(1, Kind::Duration);
  if (site.kind(1) == Kind::Duration) return shift(site, 0, subtract ? -1 : 1);
  if (!is_point_in_time(site.kind(1))) return {};
  if (subtract && site.kind(0) == site.kind(1)) {
    site.binding.result = Kind::Duration;
    const int64_t unit = site.kind(0) == Kind::Date ? micros_per_day : 1;
    return site.each_row([unit](int64_t a, int64_t b) { return (a - b) * unit; });
  }
  if (subtract) return {};
  if (site.kind(0) == Kind::Duration) return swapped(shift(site, 1, 1));
  if (site.kind(0) != Kind::Date || site.kind(1) != Kind::Time) return {};
  site.binding.result = Kind::DateTime;
  return site.each_row([](int64_t day, int64_t time) { return day * micros_per_day + time; });
}

Kernel multiply_duration(Site& site) {
  const size_t factor = site.kind(0) == Kind::Duration;
  if (site.kind(1 - factor) != Kind::Duration || !take_exact(site, factor)) return {};
  Kernel kernel = site.each_row([scale = site.type(factor).scale()](Row& row, int64_t micros, Int128 by) {
    Int128 product = 0;
    const bool exists =
        multiply_decimals(micros, by, product) && rescale(product, scale, 0, Rounding::HalfAway, product);
    return checked_duration(row, exists, product);
  });
  return factor == 1 ? kernel : swapped(std::move(kernel));
}

Kernel divide_duration(Site& site) {
  if (site.kind(0) != Kind::Duration) return {};
  if (site.kind(1) == Kind::Duration) {
    site.binding.result = computed_decimal(least_quotient_scale);
    return site.each_row([](Row& row, int64_t a, int64_t b) -> Int128 {
      if (b == 0) return row.fail(codes::division_by_zero, "division by zero");
      Int128 quotient = 0;
      divide_decimals(a, b, least_quotient_scale, Rounding::HalfAway, quotient);
      return quotient;
    });
  }
  if (!take_exact(site, 1)) return {};
  return site.each_row([scale = site.type(1).scale()](Row& row, int64_t micros, Int128 by) -> int64_t {
    if (by == 0) return row.fail(codes::division_by_zero, "division by zero");
    Int128 quotient = 0;
    const bool exists = divide_decimals(micros, by, scale, Rounding::HalfAway, quotient);
    return checked_duration(row, exists, quotient);
  });
}

}  // namespace tenon::functions
