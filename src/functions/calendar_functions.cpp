#include <algorithm>
#include <array>

#include "functions/catalog.h"
#include "functions/time_arithmetic.h"

namespace tenon::functions {
namespace {

/// A date, a datetime or a timestamp, taken apart.
struct Moment {
  int64_t day;
  int64_t time;
};

/// How a type stores a moment.
struct Clock {
  explicit Clock(Kind kind) : counts_days(kind == Kind::Date) {}

  Moment split(int64_t t) const {
    return counts_days ? Moment{t, 0} : Moment{floor_div(t, micros_per_day), floor_mod(t, micros_per_day)};
  }
  int64_t join(int64_t day, int64_t time) const { return counts_days ? day : day * micros_per_day + time; }

  bool counts_days;
};

Clock keep_type(Site& site) {
  site.binding.result = site.type(0);
  return Clock(site.kind(0));
}

template <int CivilDate::*Part>
Kernel bind_date_part(Site& site) {
  return site.each_row(
      [clock = Clock(site.kind(0))](int64_t t) -> int64_t { return civil_from_days(clock.split(t).day).*Part; });
}

template <int64_t Unit, int64_t Count>
Kernel bind_time_part(Site& site) {
  return site.each_row([](int64_t t) { return floor_mod(t, Unit * Count) / Unit; });
}

int64_t checked_date(Row& row, int64_t year, int64_t month, int64_t day) {
  if (!is_valid_date(year, month, day)) {
    return row.fail(codes::invalid_time, "there is no date {:04}-{:02}-{:02}", year, month, day);
  }
  return days_from_civil(static_cast<int>(year), static_cast<int>(month), static_cast<int>(day));
}

Kernel bind_add_days(Site& site) {
  return site.each_row([clock = keep_type(site)](Row& row, int64_t t, int64_t days) {
    return clock.counts_days ? checked_day(row, Int128{t} + days)
                             : checked_micros(row, t + Int128{days} * micros_per_day);
  });
}

Kernel bind_add_months(Site& site) {
  return site.each_row([clock = keep_type(site)](Row& row, int64_t t, int64_t months) -> int64_t {
    const Moment moment = clock.split(t);
    const CivilDate date = civil_from_days(moment.day);
    const Int128 total = Int128{months} + date.year * 12 + date.month - 1;
    if (total < 12 || total >= 10'000 * 12) return beyond_calendar(row);
    const int year = static_cast<int>(total) / 12;
    const int month = static_cast<int>(total) % 12 + 1;
    return clock.join(days_from_civil(year, month, std::min(date.day, days_in_month(year, month))), moment.time);
  });
}

constexpr std::array<std::string_view, 6> part_names = {"year", "month", "day", "hour", "minute", "second"};
constexpr size_t first_time_part = 3;
using Parts = std::array<int64_t, part_names.size()>;

Parts parts_of(Moment moment) {
  const CivilDate date = civil_from_days(moment.day);
  const int64_t seconds = moment.time / micros_per_second;
  return {date.year, date.month, date.day, seconds / 3600, seconds / 60 % 60, seconds % 60};
}

Kernel bind_with_parts(Site& site) {
  std::vector<size_t> replaced;
  for (size_t part = 0; part < part_names.size(); ++part) {
    const auto argument = site.find(part_names[part]);
    if (!argument) continue;
    if (site.kind(0) == (part < first_time_part ? Kind::Time : Kind::Date)) {
      site.reject(argument, fmt::format("a {} has no {}", site.type(0).to_string(), part_names[part]));
    }
    replaced.push_back(part);
  }
  return site.fallible([clock = keep_type(site), replaced](Call& call) -> const Column& {
    return map_rows(call, [&](Row& row, int64_t t) -> int64_t {
      const Moment moment = clock.split(t);
      Parts parts = parts_of(moment);
      for (size_t i = 0; i < replaced.size(); ++i) parts[replaced[i]] = call.arguments[i + 1]->ints()[row.index];
      const auto [year, month, day, hour, minute, second] = parts;
      if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 59) {
        return row.fail(codes::invalid_time, "there is no time {:02}:{:02}:{:02}", hour, minute, second);
      }
      if (!is_valid_date(year, month, day)) return checked_date(row, year, month, day);
      const int64_t time = (hour * 3600 + minute * 60 + second) * micros_per_second + moment.time % micros_per_second;
      return clock.join(checked_date(row, year, month, day), time);
    });
  });
}

Kernel compile_start(const Settings& settings, Clock clock) {
  const size_t unit = settings.choice("unit", {"year", "quarter", "month", "week", "day", "hour", "minute", "second"});
  constexpr std::array<int, 3> months = {12, 3, 1};
  constexpr std::array<int64_t, 4> micros = {micros_per_day, micros_per_hour, micros_per_minute, micros_per_second};
  if (unit < months.size()) {
    return row_kernel([clock, span = months[unit]](int64_t t) {
      const CivilDate date = civil_from_days(clock.split(t).day);
      return clock.join(days_from_civil(date.year, date.month - (date.month - 1) % span, 1), 0);
    });
  }
  if (unit == months.size()) {
    return row_kernel([clock](int64_t t) {
      const int64_t day = clock.split(t).day;
      return clock.join(day - weekday_of(day) + 1, 0);
    });
  }
  if (clock.counts_days) return identity_kernel();
  return row_kernel([span = micros[unit - months.size() - 1]](int64_t t) { return t - floor_mod(t, span); });
}

Kernel bind_window(Site& site) {
  keep_type(site);
  const Value& size = site.constant(1);
  if (size.empty() || size.is_null() || size.as_int() <= 0) site.reject(1, "`size` must be a constant above zero");
  return site.each_row(
      [span = size.as_int()](Row& row, int64_t t) { return checked_micros(row, Int128{t} - floor_mod(t, span)); });
}

}  // namespace

void add_time_functions(Catalog& catalog) {
  catalog.group("Time");
  catalog.add("make_date(year: int, month: int, day: int) -> date", "A date. One that does not exist is a bad record.",
              {R"(make_date(2013, 7, 15) == date("2013-07-15"))", "try(make_date(2023, 2, 29)) is null"},
              per_row([](Row& row, int64_t y, int64_t m, int64_t d) { return checked_date(row, y, m, d); }));
  catalog.add("year(t: date | datetime | timestamp) -> int",
              "The year. Here and below, a timestamp is read in UTC; for another zone, use `to_zone` first.",
              {R"(year(date("2024-03-25")) == 2024)"}, bind_date_part<&CivilDate::year>);
  catalog.add("month(t: date | datetime | timestamp) -> int", "The month, from 1 to 12.",
              {R"(month(date("2024-03-25")) == 3)"}, bind_date_part<&CivilDate::month>);
  catalog.add("day(t: date | datetime | timestamp) -> int", "The day of the month.",
              {R"(day(date("2024-03-25")) == 25)"}, bind_date_part<&CivilDate::day>);
  catalog.add("hour(t: time | datetime | timestamp) -> int", "The hour, from 0 to 23.",
              {R"(hour(timestamp("2024-01-09T14:09:08+09:00")) == 5)"}, bind_time_part<micros_per_hour, 24>);
  catalog.add("minute(t: time | datetime | timestamp) -> int", "The minute.", {R"(minute(time("05:09:08")) == 9)"},
              bind_time_part<micros_per_minute, 60>);
  catalog.add("second(t: time | datetime | timestamp) -> int", "The second, without its fraction.",
              {R"(second(time("05:09:08.750")) == 8)"}, bind_time_part<micros_per_second, 60>);
  catalog.add("weekday(t: date | datetime | timestamp) -> int", "The day of the week: Monday is 1 and Sunday 7.",
              {R"(weekday(date("2001-02-18")) == 7)"}, [](Site& site) {
                return site.each_row(
                    [clock = Clock(site.kind(0))](int64_t t) -> int64_t { return weekday_of(clock.split(t).day); });
              });
  catalog.add("add_days(t: date | datetime | timestamp, days: int) -> T", "So many days later, or earlier if negative.",
              {R"(add_days(date("2024-03-01"), -1) == date("2024-02-29"))"}, bind_add_days);
  catalog.add("add_months(t: date | datetime | timestamp, months: int) -> T",
              "So many months later. A day that the month lacks becomes its last.",
              {R"(add_months(date("2024-01-31"), 1) == date("2024-02-29"))"}, bind_add_months);
  catalog.add(
      "with_parts(t: date | time | datetime | timestamp, year?: int, month?: int, day?: int, hour?: int, "
      "minute?: int, second?: int) -> T",
      "With the parts that are named replaced. A result that does not exist is a bad record.",
      {R"(with_parts(date("2024-03-25"), day: 1) == date("2024-03-01"))"}, bind_with_parts);
  catalog.add("start_of(t: date | datetime | timestamp, unit: text) -> T",
              R"(The start of its `"year"`, `"quarter"`, `"month"`, `"week"` (Monday), `"day"`, `"hour"`, `"minute"` )"
              R"(or `"second"`.)",
              {R"(start_of(date("2024-05-25"), "quarter") == date("2024-04-01"))",
               R"(start_of(datetime("2001-02-16T20:38:40"), "hour") == datetime("2001-02-16T20:00:00"))"},
              [](Site& site) {
                return site.compile({"unit"}, [clock = keep_type(site)](const Settings& settings) {
                  return compile_start(settings, clock);
                });
              });
  catalog.add("window(t: timestamp | datetime, size: duration, late?: duration) -> T",
              "The start of the window of that size which holds `t`, counted from 1970. As a key of `group by` in a "
              "following flow, it closes a group once event time passes the window's end plus `late`.",
              {R"(window(timestamp("2024-01-09T05:09:08Z"), 5m) == timestamp("2024-01-09T05:05:00Z"))"}, bind_window);
  catalog.add("days_between(from: date | datetime | timestamp, to: date | datetime | timestamp) -> int",
              "The days from one date to another; negative if `to` is earlier. Times of day are ignored.",
              {R"(days_between(date("2001-09-28"), date("2001-10-01")) == 3)"}, [](Site& site) {
                return site.each_row([from = Clock(site.kind(0)), to = Clock(site.kind(1))](int64_t a, int64_t b) {
                  return to.split(b).day - from.split(a).day;
                });
              });
  catalog.add("milliseconds(d: duration) -> int", "The whole milliseconds in a duration.", {"milliseconds(2s) == 2000"},
              per_row([](int64_t micros) { return micros / 1000; }));
}

}  // namespace tenon::functions
