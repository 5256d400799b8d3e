#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "values/misread.h"
#include "values/spelling.h"
#include "values/time_layout.h"

namespace tenon {

/// Reads a date, time, datetime or timestamp, as a column stores it.
class TimeReader {
 public:
  TimeReader(Kind kind, const Spelling& spelling);

  /// Any spelling, trimmed.
  Reading<int64_t> read(std::string_view text) const;

  /// The quick ways take padded text, and give false for all that `read` must look at.
  bool has_date_layout() const { return kind_ == Kind::Date && layout_ && !layout_->has_time(); }
  [[gnu::always_inline]] bool read_date_quickly(std::string_view text, int64_t& days) const {
    return read_date_as(*layout_, text, days) || (!other_dates_.empty() && read_other_date(text, days));
  }
  bool read_quickly(std::string_view text, int64_t& value) const;

 private:
  [[gnu::always_inline]] bool read_date_as(const TimeLayout& layout, std::string_view text, int64_t& days) const {
    if (text.size() != layout.size() || !layout.starts(text.data())) return false;
    TimeParts parts{.year = year_};
    layout.read_date(text.data(), parts);
    days = parts.days();
    return is_valid_date(parts.year, parts.month, parts.day);
  }
  bool read_other_date(std::string_view text, int64_t& days) const;
  Reading<TimeParts> read_parts(std::string_view text) const;
  Reading<int64_t> read_instant(const TimeParts& parts) const;
  Reading<int64_t> read_local(const TimeParts& parts) const;

  Kind kind_;
  Spelling spelling_;
  int year_;
  std::optional<TimeLayout> layout_;
  std::optional<TimeLayout> spaced_layout_;  ///< ISO 8601 with a space for the `T`.
  std::vector<TimeLayout> other_dates_;      ///< Common spellings that have one reading.
};

}  // namespace tenon
