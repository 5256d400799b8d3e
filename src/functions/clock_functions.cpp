#include <cmath>

#include "functions/catalog.h"
#include "functions/exact.h"
#include "functions/spelling.h"
#include "functions/time_arithmetic.h"

namespace tenon::functions {
namespace {

const Column& now_in_each_row(Call& call) {
  return map_rows(call, [now = call.now]() { return now; });
}

Kernel bind_today(Site& site) {
  site.binding.varies = true;
  return site.compile({"zone"}, [](const Settings& settings) {
    return chain(chain(now_in_each_row, to_local_kernel(settings)),
                 row_kernel([](int64_t local) { return floor_div(local, micros_per_day); }));
  });
}

Kernel bind_time_format(Site& site) {
  return site.compile({"pattern", "zone"},
                      [type = site.type(0)](const Settings& settings) { return printing_kernel(type, settings); });
}

int64_t excel_micros(Row& row, double serial, bool from_1904) {
  // Excel counts a 29 February 1900, which never was.
  constexpr double missing_day = 60;
  if (!(serial >= 0 && serial < 1e7) || (!from_1904 && std::floor(serial) == missing_day)) {
    return row.fail(codes::invalid_time, "{} is not the serial number of a date", spell_float(serial));
  }
  const int64_t origin =
      from_1904 ? days_from_civil(1904, 1, 1) : days_from_civil(1899, 12, 30) + (serial < missing_day);
  return checked_micros(row, origin * micros_per_day + std::llround(serial * 86'400'000) * 1000);
}

Kernel bind_excel_serial(Site& site) {
  const bool whole = site.kind(0) == Kind::Int;
  site.binding.result = whole ? Kind::Date : Kind::DateTime;
  site.widen(0, Kind::Float);
  return site.each_row([unit = whole ? micros_per_day : 1](Row& row, double serial, Bool from_1904) {
    return excel_micros(row, serial, from_1904) / unit;
  });
}

}  // namespace

void add_zone_functions(Catalog& catalog) {
  catalog.group("Time");
  catalog.add("now() -> timestamp", "The present instant. It stays the same all through a batch run.",
              {R"(now() == now() and now() > timestamp("2024-01-01T00:00:00Z"))"}, [](Site& site) -> Kernel {
                site.binding.varies = true;
                return now_in_each_row;
              });
  catalog.add(R"(today(zone: text = "UTC") -> date)", "The date of `now()` in a zone.",
              {R"(today("Asia/Tokyo") == date(now(), zone: "Asia/Tokyo"))"}, bind_today);
  catalog.add("format_time(t: date | time | datetime | timestamp, pattern: text, zone?: text) -> text",
              "Spells a date or time by a strftime pattern, with English names. A timestamp is shown in `zone`, or in "
              "UTC.",
              {R"(format_time(date("2024-03-05"), "%d %b %Y") == "05 Mar 2024")",
               R"(format_time(timestamp("2024-07-01T10:00:00Z"), "%H:%M", "Europe/Berlin") == "12:00")"},
              bind_time_format);
  catalog.add("to_zone(t: timestamp, zone: text) -> datetime", "What the clocks of a zone show at an instant.",
              {R"(to_zone(timestamp("2025-07-01T10:00:00Z"), "Asia/Tokyo") == datetime("2025-07-01T19:00:00"))"},
              [](Site& site) { return site.fallible(site.compile({"zone"}, to_local_kernel)); });
  catalog.add("from_zone(t: datetime, zone: text, ambiguous?: text) -> timestamp",
              "The instant at which the clocks of a zone show `t`. A time that they skip is a bad record, and so is "
              R"(one that they repeat, unless `ambiguous` is `"earlier"` or `"later"`.)",
              {R"(from_zone(datetime("2025-07-01T19:00:00"), "Asia/Tokyo") == timestamp("2025-07-01T10:00:00Z"))",
               R"(try(from_zone(datetime("2025-10-26T02:30:00"), "Europe/Berlin")) is null)"},
              [](Site& site) {
                return site.fallible(site.compile({"zone", "ambiguous"}, to_instant_kernel));
              });
  catalog.add("from_excel_serial(serial: number, from_1904: bool = false) -> date | datetime",
              "The date that Excel stores as an int, or the datetime, to the millisecond, that it stores as a decimal "
              "or a float.",
              {R"(from_excel_serial(45292) == date("2024-01-01"))",
               R"(from_excel_serial(45292.75) == datetime("2024-01-01T18:00:00"))"},
              bind_excel_serial);
}

}  // namespace tenon::functions
