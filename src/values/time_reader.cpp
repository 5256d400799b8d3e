#include "values/time_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/fault.h"
#include "values/time_spellings.h"

namespace tenon {
namespace {

std::optional<TimeLayout> layout_for_pattern(std::string_view pattern) {
  return TimeLayout::of(*TimeFormat::compile(pattern));
}

/// The names that RFC 5322 defines, but for CST and CDT, which China and Cuba use too.
std::optional<int> hours_for(std::string_view abbreviation) {
  constexpr std::pair<std::string_view, int> known[] = {{"EDT", -4}, {"EST", -5}, {"MDT", -6},
                                                        {"MST", -7}, {"PDT", -7}, {"PST", -8}};
  for (const auto& [name, hours] : known)
    if (name == abbreviation) return hours;
  return std::nullopt;
}

std::unexpected<Misread> day_or_month_first(std::string_view text) {
  const char mark = text.contains('/') ? '/' : text.contains('-') ? '-' : ' ';
  return misread(codes::ambiguous_value,
                 fmt::format(R"(is ambiguous: such dates may start with the day or the month; say which with )"
                             R"(`format: "%d{0}%m{0}%Y{1}"` or `format: "%m{0}%d{0}%Y{1}"`)",
                             mark,
                             std::ranges::count(text, ':') > 1 ? " %H:%M:%S"
                             : text.contains(':')              ? " %H:%M"
                                                               : ""));
}

}  // namespace

TimeReader::TimeReader(Kind kind, const Spelling& spelling)
    : kind_(kind), spelling_(spelling), year_(spelling.year.value_or(1970)) {
  if (!spelling.formats.empty()) {
    layout_ = TimeLayout::of(spelling.formats[0]);
  } else if (kind == Kind::Date || kind == Kind::Time) {
    layout_ = layout_for_pattern(kind == Kind::Date ? "%F" : "%T");
    if (kind == Kind::Date) other_dates_ = {*layout_for_pattern("%d.%m.%Y"), *layout_for_pattern("%Y/%m/%d")};
  } else {
    layout_ = layout_for_pattern("%FT%T");
    spaced_layout_ = layout_for_pattern("%F %T");
  }
}

bool TimeReader::read_other_date(std::string_view text, int64_t& days) const {
  return std::ranges::any_of(other_dates_, [&](const TimeLayout& layout) { return read_date_as(layout, text, days); });
}

bool TimeReader::read_quickly(std::string_view text, int64_t& value) const {
  if (!layout_ || text.size() < layout_->size() || kind_ == Kind::Date) return false;
  if (!layout_->starts(text.data()) && !(spaced_layout_ && spaced_layout_->starts(text.data()))) return false;
  TimeParts parts{.year = year_};
  layout_->read_date(text.data(), parts);
  if (!layout_->read_time(text.data(), parts) || !parts.is_valid()) return false;
  if (text.size() > layout_->size()) {
    TimeScanner tail(text.substr(layout_->size()));
    if (!spelling_.formats.empty() || (tail.skip('.') && !tail.fraction(parts))) return false;
    if ((!tail.at_end() && !tail.offset(parts)) || !tail.at_end() || parts.too_fine) return false;
  }
  if (kind_ != Kind::Timestamp) {
    value = kind_ == Kind::Time ? parts.time() : parts.local();
    return !parts.offset;
  }
  if (parts.offset) {
    value = parts.local() - *parts.offset * micros_per_second;
  } else {
    if (!spelling_.zone) return false;
    const auto instant = spelling_.zone->to_instant(parts.local(), spelling_.ambiguous);
    if (!instant) return false;
    value = *instant;
  }
  return micros_in_range(value);
}

Reading<TimeParts> TimeReader::read_parts(std::string_view text) const {
  if (!spelling_.formats.empty()) {
    for (const TimeFormat& format : spelling_.formats)
      if (TimeParts parts{.year = year_}; format.read(text, parts) && parts.is_valid()) return parts;
    std::string patterns;
    for (const TimeFormat& format : spelling_.formats)
      patterns += (patterns.empty() ? "" : " or ") + quote_value(format.pattern());
    return misread(codes::invalid_time, fmt::format("is not {} in the format {}", with_article(kind_), patterns));
  }
  TimeParts parts;
  const Recognized recognized = kind_ != Kind::Time           ? recognize_date(text, parts)
                                : recognize_time(text, parts) ? Recognized::Yes
                                                              : Recognized::No;
  if (recognized == Recognized::DayOrMonthFirst) return day_or_month_first(text);
  if (recognized == Recognized::ShortYear)
    return misread(codes::ambiguous_value,
                   R"(is ambiguous: its year has two digits; give its order with `format:`, such as "%d.%m.%y")");
  if (recognized == Recognized::No)
    return misread(codes::invalid_time,
                   fmt::format("is not {}; if it is one, say how it is written with `format:`", with_article(kind_)));
  if (!parts.is_valid())
    return misread(codes::invalid_time,
                   fmt::format("is not {}: there is no such {}", with_article(kind_),
                               is_valid_date(parts.year, parts.month, parts.day) ? "time" : "day"));
  return parts;
}

Reading<int64_t> TimeReader::read_instant(const TimeParts& parts) const {
  if (parts.offset) return parts.local() - *parts.offset * micros_per_second;
  const std::optional<TimeZone>& zone = spelling_.zone;
  if (!parts.abbreviation.empty()) {
    for (const Ambiguous choice : {Ambiguous::Earlier, Ambiguous::Later}) {
      if (!zone) break;
      const auto instant = zone->to_instant(parts.local(), choice);
      if (instant && zone->abbreviation_at(*instant) == parts.abbreviation) return *instant;
    }
    if (const std::optional<int> hours = hours_for(parts.abbreviation)) return parts.local() - *hours * micros_per_hour;
    return misread(
        codes::ambiguous_value,
        fmt::format("is ambiguous: name the zone that uses {} at that time with `zone:`", parts.abbreviation));
  }
  if (!zone)
    return misread(codes::ambiguous_value, "has no offset, so it is no one instant; name its zone with `zone:`");
  const auto instant = zone->to_instant(parts.local(), spelling_.ambiguous);
  if (instant) return *instant;
  return misread(instant.error() == ClockChange::Repeated ? codes::ambiguous_value : codes::invalid_time,
                 zone->explain(instant.error()));
}

/// What a format has read and the type cannot hold, the user has asked to drop. With no format, nothing is dropped.
Reading<int64_t> TimeReader::read_local(const TimeParts& parts) const {
  const bool zoned = parts.offset || !parts.abbreviation.empty();
  const bool asked = !spelling_.formats.empty();
  if (kind_ == Kind::Date && !asked) {
    if (parts.time() == 0) return parts.local();
    return misread(codes::does_not_fit, "has a time of day, which a date lacks; declare it `datetime` or `timestamp`");
  }
  if (zoned && spelling_.zone) {
    const Reading<int64_t> instant = read_instant(parts);
    return instant ? spelling_.zone->to_local(*instant) : instant;
  }
  if (!zoned || asked || (kind_ == Kind::Time && parts.offset == 0)) return parts.local();
  return misread(codes::does_not_fit,
                 kind_ == Kind::Time
                     ? R"(has an offset, which a time lacks; `format: "%T%.f%z"` drops it)"
                     : "has an offset, which a datetime lacks; declare it `timestamp`, or convert it with `zone:`");
}

Reading<int64_t> TimeReader::read(std::string_view text) const {
  const Reading<TimeParts> parts = read_parts(text);
  if (!parts) return std::unexpected(parts.error());
  if (parts->too_fine)
    return misread(codes::does_not_fit, "is finer than a microsecond; `%9f` in a `format:` drops the last digits");
  const Reading<int64_t> micros = kind_ == Kind::Timestamp ? read_instant(*parts) : read_local(*parts);
  if (!micros) return micros;
  if (!micros_in_range(*micros)) return misread(codes::does_not_fit, "is outside the years 1 to 9999");
  if (kind_ == Kind::Date) return floor_div(*micros, micros_per_day);
  return kind_ == Kind::Time ? floor_mod(*micros, micros_per_day) : *micros;
}

}  // namespace tenon
