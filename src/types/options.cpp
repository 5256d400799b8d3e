#include "types/options.h"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace tenon {

void Options::set(std::string name, Setting value) { settings_.insert_or_assign(std::move(name), std::move(value)); }

template <class T>
std::optional<T> Options::find(std::string_view name) const {
  const auto found = settings_.find(name);
  const T* value = found == settings_.end() ? nullptr : std::get_if<T>(&found->second);
  return value ? std::optional(*value) : std::nullopt;
}

std::optional<bool> Options::flag(std::string_view name) const { return find<bool>(name); }
std::optional<int64_t> Options::number(std::string_view name) const { return find<int64_t>(name); }
std::optional<std::string> Options::text(std::string_view name) const { return find<std::string>(name); }
TextList Options::texts(std::string_view name) const { return find<TextList>(name).value_or(TextList{}); }
TextPairs Options::pairs(std::string_view name) const { return find<TextPairs>(name).value_or(TextPairs{}); }

std::optional<int64_t> parse_size(std::string_view text) {
  int64_t count = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc() || count < 0) return std::nullopt;
  std::string unit(rest, text.end());
  std::erase(unit, ' ');
  std::ranges::transform(unit, unit.begin(), [](unsigned char letter) { return std::toupper(letter); });
  if (unit.empty() || unit == "B") return count;
  const size_t power = std::string_view("KMGT").find(unit[0]);
  const std::string_view suffix = std::string_view(unit).substr(1);
  if (power == std::string_view::npos || !(suffix.empty() || suffix == "B" || suffix == "IB")) return std::nullopt;
  if (__builtin_mul_overflow(count, int64_t{1} << (10 * (power + 1)), &count)) return std::nullopt;
  return count;
}

}  // namespace tenon
