#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "values/calendar.h"
#include "values/digits.h"

namespace tenon {

inline constexpr std::array<std::string_view, 12> month_names = {"January",   "February", "March",    "April",
                                                                 "May",       "June",     "July",     "August",
                                                                 "September", "October",  "November", "December"};
inline constexpr std::array<std::string_view, 7> weekday_names = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                                                  "Friday", "Saturday", "Sunday"};

/// What a text says about a moment, before any of it is checked.
struct TimeParts {
  int year = 1970;
  int month = 1;
  int day = 1;
  int hour = 0;
  int minute = 0;
  int second = 0;
  int micros = 0;
  bool too_fine = false;          ///< It has more than microseconds.
  std::optional<int> offset;      ///< Seconds east of UTC.
  std::string_view abbreviation;  ///< Of a zone other than UTC, such as "CEST".

  bool is_valid() const { return is_valid_date(year, month, day) && hour < 24 && minute < 60 && second < 60; }
  int64_t days() const { return days_from_civil(year, month, day); }
  int64_t time() const { return (hour * 3600 + minute * 60 + second) * micros_per_second + micros; }
  int64_t local() const { return days() * micros_per_day + time(); }

  void set_local(int64_t local);
  /// Turns an hour from 1 to 12 into one of the day's 24.
  bool set_half_of_day(bool afternoon);
};

/// Reads the pieces that dates and times are made of. A piece that is not there leaves the place as it was.
class TimeScanner {
 public:
  explicit TimeScanner(std::string_view text) : at_(text.begin()), end_(text.end()) {}

  bool at_end() const { return at_ == end_; }
  char peek() const { return at_end() ? '\0' : *at_; }
  std::string_view rest() const { return {at_, end_}; }

  bool skip(char byte) {
    const bool found = !at_end() && *at_ == byte;
    at_ += found;
    return found;
  }
  /// In any case.
  bool skip(std::string_view word);
  bool skip_spaces();

  /// From `fewest` to `most` digits, nine at most.
  bool number(int fewest, int most, int& value) {
    const char* at = at_;
    int read = 0;
    for (; at != end_ && at - at_ < most && is_digit(*at); ++at) read = read * 10 + (*at - '0');
    if (at - at_ < fewest) return false;
    at_ = at;
    value = read;
    return true;
  }
  /// The digits after a second's point, `most` at most.
  bool fraction(TimeParts& parts, size_t most = std::string_view::npos);
  /// English, whole or in three letters.
  bool month_name(int& month);
  bool weekday_name();
  /// AM or PM.
  bool half_of_day(bool& afternoon);
  /// `Z`, `+09`, `+0900` or `+09:00`.
  bool offset(TimeParts& parts);
  /// An offset, a zone's abbreviation, or both as in `GMT+0100`.
  bool zone(TimeParts& parts);

 private:
  const char* at_;
  const char* end_;
};

}  // namespace tenon
