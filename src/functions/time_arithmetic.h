#pragma once

#include "functions/site.h"
#include "values/calendar.h"

/// The operators on dates, times and durations. Each gives an empty kernel for types that it does not take.
namespace tenon::functions {

Kernel add_times(Site& site, bool subtract);
Kernel multiply_duration(Site& site);
Kernel divide_duration(Site& site);

/// The fault for a result that is not in the calendar.
NoValue beyond_calendar(Row& row);

inline int64_t checked_day(Row& row, Int128 day) {
  if (day < first_day || day > last_day) return beyond_calendar(row);
  return static_cast<int64_t>(day);
}

inline int64_t checked_micros(Row& row, Int128 micros) {
  if (micros < first_day * micros_per_day || micros >= (last_day + 1) * micros_per_day) return beyond_calendar(row);
  return static_cast<int64_t>(micros);
}

}  // namespace tenon::functions
