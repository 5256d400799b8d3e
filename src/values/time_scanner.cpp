#include "values/time_scanner.h"

#include <span>
#include <utility>

#include "values/utf8.h"

namespace tenon {
namespace {

bool is_letter(char byte) { return ascii_lower(byte) >= 'a' && ascii_lower(byte) <= 'z'; }

/// From 1, or 0 for none.
int skip_name(TimeScanner& scanner, std::span<const std::string_view> names) {
  for (size_t i = 0; i < names.size(); ++i) {
    if (!scanner.skip(names[i].substr(0, 3))) continue;
    if (!scanner.skip(names[i].substr(3)) && names[i] == "September") scanner.skip('t');
    return static_cast<int>(i) + 1;
  }
  return 0;
}

}  // namespace

void TimeParts::set_local(int64_t local) {
  const CivilDate date = civil_from_days(floor_div(local, micros_per_day));
  const auto seconds = static_cast<int>(floor_mod(local, micros_per_day) / micros_per_second);
  year = date.year;
  month = date.month;
  day = date.day;
  hour = seconds / 3600;
  minute = seconds / 60 % 60;
  second = seconds % 60;
  micros = static_cast<int>(floor_mod(local, micros_per_second));
}

bool TimeParts::set_half_of_day(bool afternoon) {
  if (hour < 1 || hour > 12) return false;
  hour = hour % 12 + (afternoon ? 12 : 0);
  return true;
}

bool TimeScanner::skip(std::string_view word) {
  if (rest().size() < word.size()) return false;
  for (size_t i = 0; i < word.size(); ++i)
    if (ascii_lower(at_[i]) != ascii_lower(word[i])) return false;
  at_ += word.size();
  return true;
}

bool TimeScanner::skip_spaces() {
  const char* start = std::exchange(at_, trim_start(rest()).data());
  return at_ != start;
}

bool TimeScanner::fraction(TimeParts& parts, size_t most) {
  size_t count = 0;
  parts.micros = 0;
  for (; count < most && is_digit(peek()); ++count, ++at_) {
    if (count < 6)
      parts.micros = parts.micros * 10 + (*at_ - '0');
    else
      parts.too_fine |= *at_ != '0';
  }
  for (size_t i = count; i < 6; ++i) parts.micros *= 10;
  return count > 0;
}

bool TimeScanner::month_name(int& month) {
  const int found = skip_name(*this, month_names);
  if (found) month = found;
  return found;
}

bool TimeScanner::weekday_name() { return skip_name(*this, weekday_names); }

bool TimeScanner::half_of_day(bool& afternoon) {
  afternoon = skip("pm") || skip("p.m.");
  return afternoon || skip("am") || skip("a.m.");
}

bool TimeScanner::offset(TimeParts& parts) {
  if (skip('Z') || skip('z')) {
    parts.offset = 0;
    return true;
  }
  TimeScanner ahead = *this;
  const bool west = ahead.skip('-');
  int hours = 0;
  int minutes = 0;
  int seconds = 0;
  if (!(west || ahead.skip('+')) || !ahead.number(2, 2, hours)) return false;
  if (!ahead.skip(':'))
    ahead.number(2, 2, minutes);
  else if (!ahead.number(2, 2, minutes) || (ahead.skip(':') && !ahead.number(2, 2, seconds)))
    return false;
  if (hours > 23 || minutes > 59 || seconds > 59) return false;
  parts.offset = (hours * 3600 + minutes * 60 + seconds) * (west ? -1 : 1);
  *this = ahead;
  return true;
}

bool TimeScanner::zone(TimeParts& parts) {
  const char* end = at_;
  while (end != end_ && is_letter(*end)) ++end;
  if (end - at_ < 2 || end - at_ > 5) return offset(parts);
  const std::string_view name(std::exchange(at_, end), end);
  if (name == "UTC" || name == "GMT" || name == "UT") {
    if (!offset(parts) && !parts.offset) parts.offset = 0;
  } else {
    parts.abbreviation = name;
  }
  return true;
}

}  // namespace tenon
