#pragma once

#include <cstdint>
#include <expected>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace tenon {

/// What to do with a local time that a change of the clocks repeats.
enum class Ambiguous : uint8_t { Refuse, Earlier, Later };
/// From "earlier" or "later".
std::optional<Ambiguous> parse_ambiguous(std::string_view choice);

/// Why a local time is not one instant.
enum class ClockChange : uint8_t { Skipped, Repeated };

/// A zone's rules. It is cheap to copy, and many threads may use one. Times are in microseconds.
class TimeZone {
 public:
  /// By IANA name, such as "Europe/Berlin" or "UTC", or an offset such as "+09:00". It never gives the machine's zone.
  static std::optional<TimeZone> find(std::string_view name);

  const std::string& name() const;
  /// Seconds east of UTC.
  int offset_at(int64_t instant) const;
  /// Such as "CEST".
  std::string_view abbreviation_at(int64_t instant) const;

  int64_t to_local(int64_t instant) const { return instant + int64_t{offset_at(instant)} * 1'000'000; }
  std::expected<int64_t, ClockChange> to_instant(int64_t local, Ambiguous ambiguous) const;
  /// The end of a message that starts with the local time: "does not exist in Europe/Berlin: …".
  std::string explain(ClockChange change) const;

 private:
  struct Rules;
  std::shared_ptr<const Rules> rules_;
};

}  // namespace tenon
