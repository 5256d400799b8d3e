#include <algorithm>

#include "functions/catalog.h"
#include "functions/exact.h"
#include "functions/spelling.h"
#include "values/calendar.h"
#include "values/json_printer.h"
#include "values/value_reader.h"

namespace tenon::functions {
namespace {

const std::initializer_list<std::string_view> spelling_names = {"format",  "zone",      "ambiguous", "year",
                                                                "decimal", "thousands", "encoding"};

void allow_only(const Site& site, std::initializer_list<std::string_view> allowed) {
  for (const std::string_view name : spelling_names) {
    if (!site.find(name) || std::ranges::find(allowed, name) != allowed.end()) continue;
    site.reject(site.find(name), fmt::format("`{}` means nothing when {} becomes {}", name, site.type(0).to_string(),
                                             site.binding.result.to_string()));
  }
}

[[noreturn]] void reject_conversion(const Site& site, std::string hint = {}) {
  site.reject(0, fmt::format("{} cannot be converted to {}", site.type(0).to_string(), site.binding.result.to_string()),
              std::move(hint));
}

Kernel compile_spelling(Site& site, std::function<Kernel(const Settings&)> compiler) {
  site.binding.can_fail = true;
  return site.compile(spelling_names, std::move(compiler));
}

/// What every conversion takes: null, its own type, and text. It is empty for all else.
Kernel convert_common(Site& site) {
  const Type to = site.binding.result;
  if (site.kind(0) == Kind::Null) return null_kernel(to);
  if (site.kind(0) == Kind::Text) {
    return compile_spelling(site, [to](const Settings& settings) { return reading_kernel(to, settings); });
  }
  if (site.type(0) != to) return {};
  allow_only(site, {});
  return identity_kernel();
}

/// A json number or bool, bare or in a string. JSON's `null` is null.
Kernel read_json(Site& site) {
  allow_only(site, {});
  const Kernel unquote = row_kernel([](Row& row, Text json) -> Text {
    if (json == "null") return row.null();
    return json.starts_with('"') ? json.substr(1, json.size() - 2) : json;
  });
  const ValueReader reader(site.binding.result, {}, {}, {.strict_numbers = true, .blank_is_null = false});
  return site.fallible(
      [=](Call& call) -> const Column& { return reader.read(unquote(call), call.arena, call.faults); });
}

Kernel bind_text(Site& site) {
  const Type from = site.type(0);
  if (from.is_nested()) reject_conversion(site, "use `to_json(…)`, or `join(list, separator)`");
  if (from.is(Kind::Bytes)) {
    allow_only(site, {"encoding"});
    return compile_spelling(site, decoding_kernel);
  }
  allow_only(site, {"format", "zone", "decimal", "thousands"});
  return site.compile(spelling_names, [from](const Settings& settings) { return printing_kernel(from, settings); });
}

Kernel bind_number(Site& site) {
  if (site.kind(0) == Kind::Json) return read_json(site);
  if (Kernel kernel = convert_common(site)) return kernel;
  allow_only(site, {});
  if (site.kind(0) == Kind::Bool && site.binding.result.is(Kind::Int)) {
    return site.each_row([](Bool x) { return int64_t{x}; });
  }
  if (!site.type(0).is_number()) reject_conversion(site);
  Binding conversion = number_conversion(site.type(0), site.binding.result);
  site.binding.can_fail = conversion.can_fail;
  return conversion.kernel ? std::move(conversion.kernel) : identity_kernel();
}

Kernel bind_decimal(Site& site) {
  const int precision = site.constant_int(1, 1, max_precision);
  site.binding.result = Type::decimal(precision, site.constant_int(2, 0, precision));
  return bind_number(site);
}

Kernel bind_bool(Site& site) {
  if (site.kind(0) == Kind::Json) return read_json(site);
  if (Kernel kernel = convert_common(site)) return kernel;
  if (site.kind(0) != Kind::Int) reject_conversion(site);
  return site.each_row([](int64_t x) { return x != 0; });
}

/// From a datetime.
Kernel part_of_datetime(Kind part) {
  if (part == Kind::Date) return row_kernel([](int64_t micros) { return floor_div(micros, micros_per_day); });
  if (part == Kind::Time) return row_kernel([](int64_t micros) { return floor_mod(micros, micros_per_day); });
  return identity_kernel();
}

Kernel midnight() {
  return row_kernel([](int64_t day) { return day * micros_per_day; });
}

Kernel bind_time(Site& site) {
  if (Kernel kernel = convert_common(site)) return kernel;
  const Type from = site.type(0);
  const Kind to = site.binding.result.kind();
  if (from.is_number()) {
    if (!site.find("format")) reject_conversion(site, R"(say how it is spelled, as in `format: "epoch_s"`)");
    return compile_spelling(site, [from, to](const Settings& settings) {
      return chain(printing_kernel(from), reading_kernel(to, settings));
    });
  }
  if (from.is(Kind::Timestamp)) {
    allow_only(site, {"zone"});
    return compile_spelling(
        site, [to](const Settings& settings) { return chain(to_local_kernel(settings), part_of_datetime(to)); });
  }
  if (!from.is(Kind::DateTime) && !(from.is(Kind::Date) && to != Kind::Time)) reject_conversion(site);
  if (to != Kind::Timestamp) {
    allow_only(site, {});
    return from.is(Kind::Date) ? midnight() : part_of_datetime(to);
  }
  if (!site.find("zone")) {
    site.reject(0, fmt::format("a {} is an instant only in a zone", from.to_string()),
                R"(add `zone: "UTC"`, or its own)");
  }
  allow_only(site, {"zone", "ambiguous"});
  return compile_spelling(site, [from](const Settings& settings) {
    return chain(from.is(Kind::Date) ? midnight() : identity_kernel(), to_instant_kernel(settings));
  });
}

Kernel bind_duration(Site& site) {
  if (Kernel kernel = convert_common(site)) return kernel;
  reject_conversion(site, "multiply by a unit, as in `n * 1s`");
}

Kernel bind_to_json(Site& site) {
  if (site.kind(0) == Kind::Null) return null_kernel(Kind::Text);
  return site.fallible([printer = JsonPrinter(site.type(0))](Call& call) -> const Column& {
    const size_t first_fault = call.faults.size();
    return null_failed_rows(call, printer.to_text(*call.arguments[0], call.arena, call.faults), first_fault);
  });
}

}  // namespace

void add_conversions(Catalog& catalog) {
  catalog.group("Conversions");
  catalog.add("text(x: any, format?: text, zone?: text, decimal?: text, thousands?: text, encoding?: text) -> text",
              "A value as a file would spell it, with the same options as a field's type. Bytes are decoded, as UTF-8 "
              "unless `encoding` says otherwise.",
              {R"(text(3.30) == "3.30")", R"(text(1234.5, decimal: ",", thousands: ".") == "1.234,5")",
               R"(text(date("2024-03-25"), format: "%d.%m.%Y") == "25.03.2024")",
               R"(text(from_hex("e9"), encoding: "latin1") == "é")"},
              bind_text);
  catalog.add("int(x: any, decimal?: text, thousands?: text) -> int",
              "Reads text, or converts a number, a bool or a json number. A fraction is a bad record: round it first.",
              {R"(int(" 42 ") == 42)", R"(int("1,234", thousands: ",") == 1234)", "int(round(2.6)) == 3",
               "try(int(2.6)) is null"},
              bind_number);
  catalog.add(
      "decimal(x: any, precision: int, scale: int, decimal?: text, thousands?: text) -> decimal",
      "Reads text, or converts a number, to `precision` digits of which `scale` follow the point. Both are "
      "constants. A float goes through its shortest form. A value that does not fit is a bad record.",
      {R"(text(decimal("0,75", 9, 3)) == "0.750")", "decimal(1e-1, 9, 2) == 0.10", "try(decimal(1.005, 9, 2)) is null"},
      bind_decimal);
  catalog.add("float(x: any, decimal?: text, thousands?: text) -> float",
              "Reads text, or converts a number to the nearest float.", {R"(float("2.5e3") == 2500)"}, bind_number);
  catalog.add("bool(x: any) -> bool",
              "Reads `true`, `false`, `yes`, `no`, `1` or `0` in any case. An int is true unless it is 0.",
              {R"(bool("Yes"))", "not bool(0)"}, bind_bool);
  catalog.add("date(x: any, format?: text | [text], zone?: text, year?: int) -> date",
              "Reads text, or a number with a `format`. Of a datetime it gives the day, and of a timestamp the day in "
              "`zone`, or in UTC.",
              {R"(date("25.03.2024", format: "%d.%m.%Y") == make_date(2024, 3, 25))",
               R"(date(20240325, format: "%Y%m%d") == date("2024-03-25"))",
               R"(date(timestamp("2024-01-09T20:00:00Z"), zone: "Asia/Tokyo") == date("2024-01-10"))"},
              bind_time);
  catalog.add("time(x: any, format?: text | [text], zone?: text) -> time",
              "Reads text, or gives the time of day of a datetime, or of a timestamp in `zone`, or in UTC.",
              {R"(time(datetime("2024-01-09T05:09:08")) == time("05:09:08"))"}, bind_time);
  catalog.add("datetime(x: any, format?: text | [text], zone?: text, year?: int) -> datetime",
              "Reads text. A date gives its midnight, and a timestamp what clocks show in `zone`, or in UTC.",
              {R"(text(datetime(date("2024-01-09"))) == "2024-01-09T00:00:00")"}, bind_time);
  catalog.add("timestamp(x: any, format?: text | [text], zone?: text, ambiguous?: text, year?: int) -> timestamp",
              "Reads text, or a number with a `format`. A date, a datetime and text with no offset need `zone`.",
              {R"(timestamp("2024-01-09T14:09:08+09:00") == timestamp("2024-01-09T05:09:08Z"))",
               R"(text(timestamp(86400, format: "epoch_s")) == "1970-01-02T00:00:00Z")"},
              bind_time);
  catalog.add("duration(x: any) -> duration", "Reads an ISO 8601 duration.", {R"(duration("PT1H30M") == 90m)"},
              bind_duration);
  catalog.add("bytes(s: text, encoding?: text) -> bytes", "Encodes text, as UTF-8 unless `encoding` says otherwise.",
              {R"(hex(bytes("é")) == "c3a9")", R"(hex(bytes("é", "latin1")) == "e9")"},
              [](Site& site) { return compile_spelling(site, encoding_kernel); });
  catalog.group("Patterns and codes");
  catalog.add("to_json(x: any) -> text", "Any value as compact JSON text.",
              {R"(to_json({ a: [1.50, null], b: "x" }) == r'{"a":[1.50,null],"b":"x"}')"}, bind_to_json);
  catalog.add("from_json(s: text) -> json",
              "Checks JSON text and gives it as a value, which a JSON target writes in place, with no quotes.",
              {R"(to_json({ a: from_json("[1, 2.50]") }) == r'{"a":[1,2.50]}')", R"(try(from_json("[1,")) is null)"},
              convert_common);
}

}  // namespace tenon::functions
