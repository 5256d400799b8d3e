#pragma once

#include <string_view>

#include "values/misread.h"
#include "values/time_scanner.h"

/// Dates, times and durations as people write them, with no `format:` to go by. The text has been trimmed.
namespace tenon {

enum class Recognized : uint8_t { No, Yes, DayOrMonthFirst, ShortYear };

/// A date, perhaps with a weekday before it and a time and a zone after it.
Recognized recognize_date(std::string_view text, TimeParts& parts);
/// A time of day, perhaps with a zone.
bool recognize_time(std::string_view text, TimeParts& parts);

/// `P1DT2H30M`, `1h 30m` or `26:30:00`, as microseconds.
Reading<int64_t> read_duration(std::string_view text);

}  // namespace tenon
