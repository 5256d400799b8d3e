#include "cli/quantities.h"

#include <fmt/format.h>
#include <algorithm>
#include <array>

namespace tenon::cli {

std::string spell_count(uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string spell_count(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", spell_count(count), noun, count == 1 ? "" : "s");
}

std::string spell_bytes(double bytes) {
  constexpr std::array units = {"B", "KB", "MB", "GB", "TB"};
  size_t unit = 0;
  for (; bytes >= 1000 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.{}f} {}", bytes, unit > 0 && bytes < 10 ? 1 : 0, units[unit]);
}

std::string spell_seconds(double seconds) {
  if (seconds < 1) return fmt::format("{:.0f} ms", std::max(1.0, seconds * 1000));
  if (seconds < 60) return fmt::format("{:.2f} s", seconds);
  const auto whole = static_cast<int64_t>(seconds);
  return fmt::format("{} min {} s", whole / 60, whole % 60);
}

}  // namespace tenon::cli
