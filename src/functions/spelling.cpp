#include "functions/spelling.h"

#include "functions/time_arithmetic.h"
#include "io/encoding.h"
#include "simd/scan.h"
#include "simd/short_text.h"
#include "values/time_zone.h"
#include "values/value_printer.h"
#include "values/value_reader.h"

namespace tenon::functions {
namespace {

TextList formats_of(const Value& value) {
  if (value.type().is(Kind::Text)) return {std::string(value.as_text())};
  const Range list = value.column().ranges()[0];
  return {value.column().items->texts() + list.begin, value.column().items->texts() + list.end()};
}

Type spelled_type(const Type& type, const Settings& settings, bool for_reading) {
  const char* format = settings.find("pattern") ? "pattern" : "format";
  Options options;
  if (const Value* value = settings.find(format)) options.set("format", formats_of(*value));
  if (settings.find("year")) options.set("year", settings.integer("year"));
  if (settings.find("ambiguous")) settings.choice("ambiguous", {"earlier", "later"});
  for (const char* name : {"zone", "ambiguous", "decimal", "thousands"}) {
    if (settings.find(name)) options.set(name, std::string(settings.text(name)));
  }
  Type spelled = type.with_options(std::move(options));
  if (const auto problems = spelling_problems(spelled, for_reading); !problems.empty()) {
    const OptionProblem& problem = problems.front();

    settings.reject(problem.option == "format" ? format : problem.option, problem.message, problem.hint);
  }
  return spelled;
}

TimeZone zone_setting(const Settings& settings) {
  const std::string_view name = settings.find("zone") ? settings.text("zone") : "UTC";
  if (const auto zone = TimeZone::find(name)) return *zone;
  settings.reject("zone", fmt::format("{} is not a time zone", quote_value(name)),
                  R"(use an IANA name such as "Europe/Berlin", or an offset such as "+09:00")");
}

std::string encoding_setting(const Settings& settings) {
  const std::string_view name = settings.find("encoding") ? settings.text("encoding") : "UTF-8";
  if (io::is_known_encoding(name)) return std::string(name);
  settings.reject("encoding", fmt::format("{} is not an encoding", quote_value(name)), "`iconv --list` names them");
}

NoValue undecodable(Row& row, Text bytes, size_t place, std::string_view encoding) {
  return row.fail(codes::invalid_value, "byte {} (0x{:02X}) is not valid {}", place + 1,
                  static_cast<uint8_t>(bytes[place]), encoding);
}

Kernel transcoding_kernel(std::string encoding, io::Transcoder::Way way) {
  return [encoding = std::move(encoding), way](Call& call) -> const Column& {
    io::Transcoder transcoder(encoding, way);
    Buffer converted;
    return map_rows(call, [&](Row& row, Text given) -> Text {
      converted.clear();
      const size_t done = transcoder.convert(given, converted);
      if (done == given.size()) return row.arena.copy(converted.view());
      if (way == io::Transcoder::Way::Decode) return undecodable(row, given, done, encoding);
      return row.fail(codes::unwritable_value, "{}", io::describe_unwritable(given.substr(done), encoding));
    });
  };
}

}  // namespace

Kernel reading_kernel(const Type& type, const Settings& settings) {
  const ValueReader reader(spelled_type(type, settings, true), {}, {}, {.blank_is_null = false});
  return [reader](Call& call) -> const Column& { return reader.read(*call.arguments[0], call.arena, call.faults); };
}

Kernel printing_kernel(const Type& type, const Settings& settings) {
  if (type.is(Kind::Null)) return null_kernel(Kind::Text);
  const ValuePrinter printer(spelled_type(type, settings, false));
  return [printer](Call& call) -> const Column& { return printer.to_text(*call.arguments[0], call.arena); };
}

Kernel to_local_kernel(const Settings& settings) {
  return row_kernel(
      [zone = zone_setting(settings)](Row& row, int64_t t) { return checked_micros(row, zone.to_local(t)); });
}

Kernel to_instant_kernel(const Settings& settings) {
  Ambiguous ambiguous = Ambiguous::Refuse;
  if (settings.find("ambiguous")) {
    ambiguous = settings.choice("ambiguous", {"earlier", "later"}) ? Ambiguous::Later : Ambiguous::Earlier;
  }
  return row_kernel([zone = zone_setting(settings), ambiguous](Row& row, int64_t local) -> int64_t {
    const auto instant = zone.to_instant(local, ambiguous);
    if (instant) return checked_micros(row, *instant);
    char text[most_printed_bytes + padding];
    return row.fail(instant.error() == ClockChange::Repeated ? codes::ambiguous_value : codes::invalid_time, "{} {}",
                    Text(text, print_datetime(text, local)), zone.explain(instant.error()));
  });
}

Kernel encoding_kernel(const Settings& settings) {
  std::string encoding = encoding_setting(settings);
  if (io::is_utf8(encoding)) return identity_kernel();
  return transcoding_kernel(std::move(encoding), io::Transcoder::Way::Encode);
}

Kernel decoding_kernel(const Settings& settings) {
  std::string encoding = encoding_setting(settings);
  if (!io::is_utf8(encoding)) return transcoding_kernel(std::move(encoding), io::Transcoder::Way::Decode);
  return row_kernel([](Row& row, Text bytes) -> Text {
    const size_t valid = simd::is_ascii(bytes) ? bytes.size() : simd::valid_utf8_prefix(bytes);
    if (valid < bytes.size()) return undecodable(row, bytes, valid, "UTF-8");
    return bytes;
  });
}

}  // namespace tenon::functions
