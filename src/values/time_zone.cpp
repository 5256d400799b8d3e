#include "values/time_zone.h"

#include <cctz/time_zone.h>
#include <fmt/format.h>

#include <algorithm>

#include "values/time_scanner.h"

namespace tenon {

struct TimeZone::Rules {
  std::string name;
  cctz::time_zone zone;
  std::optional<int> fixed_offset;
};

namespace {

/// cctz takes any path, and has names for the machine's zone. Those of IANA start with a capital and have no point.
bool looks_like_iana(std::string_view name) {
  return !name.empty() && name[0] >= 'A' && name[0] <= 'Z' && name != "Factory" &&
         std::ranges::all_of(name, [](unsigned char byte) {
           return std::isalnum(byte) || std::string_view("/_+-").contains(static_cast<char>(byte));
         });
}

cctz::time_point<cctz::seconds> second_of(int64_t instant) {
  return cctz::time_point<cctz::seconds>(cctz::seconds(floor_div(instant, micros_per_second)));
}

}  // namespace

std::optional<Ambiguous> parse_ambiguous(std::string_view choice) {
  if (choice == "earlier") return Ambiguous::Earlier;
  if (choice == "later") return Ambiguous::Later;
  return std::nullopt;
}

std::optional<TimeZone> TimeZone::find(std::string_view name) {
  Rules rules{.name = std::string(name)};
  TimeScanner scanner(name);
  if (TimeParts parts; name == "UTC" || (scanner.offset(parts) && scanner.at_end()))
    rules.fixed_offset = parts.offset.value_or(0);
  else if (!looks_like_iana(name) || !cctz::load_time_zone(rules.name, &rules.zone))
    return std::nullopt;
  TimeZone zone;
  zone.rules_ = std::make_shared<const Rules>(std::move(rules));
  return zone;
}

const std::string& TimeZone::name() const { return rules_->name; }

int TimeZone::offset_at(int64_t instant) const {
  return rules_->fixed_offset ? *rules_->fixed_offset : rules_->zone.lookup(second_of(instant)).offset;
}

std::string_view TimeZone::abbreviation_at(int64_t instant) const {
  if (rules_->fixed_offset) return rules_->name;
  return rules_->zone.lookup(second_of(instant)).abbr;
}

std::expected<int64_t, ClockChange> TimeZone::to_instant(int64_t local, Ambiguous ambiguous) const {
  if (rules_->fixed_offset) return local - *rules_->fixed_offset * micros_per_second;
  TimeParts parts;
  parts.set_local(local);
  const auto found = rules_->zone.lookup(
      cctz::civil_second(parts.year, parts.month, parts.day, parts.hour, parts.minute, parts.second));
  if (found.kind == found.SKIPPED) return std::unexpected(ClockChange::Skipped);
  if (found.kind == found.REPEATED && ambiguous == Ambiguous::Refuse) return std::unexpected(ClockChange::Repeated);
  const auto second = ambiguous == Ambiguous::Later ? found.post : found.pre;
  return second.time_since_epoch().count() * micros_per_second + parts.micros;
}

std::string TimeZone::explain(ClockChange change) const {
  if (change == ClockChange::Skipped) return fmt::format("does not exist in {}: the clocks skip it", name());
  return fmt::format(R"(is ambiguous in {}: the clocks repeat it; choose with `ambiguous: "earlier"` or `"later"`)",
                     name());
}

}  // namespace tenon
