#include "base/secrets.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <shared_mutex>
#include <vector>

namespace tenon {
namespace {

constexpr size_t shortest_inside_text = 6;

struct Secret {
  std::string value;
  std::string shown;
};

struct Secrets {
  std::shared_mutex mutex;
  /// The longest first, so that one which holds another is hidden whole.
  std::vector<Secret> all;
};

Secrets& secrets() {
  static Secrets kept;
  return kept;
}

}  // namespace

void keep_secret(std::string_view value, std::string_view name) {
  const std::lock_guard lock(secrets().mutex);
  std::vector<Secret>& all = secrets().all;
  // A conversion quotes a value without the white space around it.
  constexpr std::string_view spaces = " \t\r\n";
  std::string_view trimmed = value.substr(0, value.find_last_not_of(spaces) + 1);
  trimmed.remove_prefix(std::min(trimmed.find_first_not_of(spaces), trimmed.size()));
  for (const std::string_view form : {value, trimmed}) {
    if (trimmed.empty() || std::ranges::count(all, form, &Secret::value) > 0) continue;
    const auto shorter =
        std::ranges::find_if(all, [&](const Secret& other) { return other.value.size() < form.size(); });
    all.insert(shorter, {std::string(form), fmt::format("${{{}}}", name)});
  }
}

std::string hide_secrets(std::string_view text) {
  const std::shared_lock lock(secrets().mutex);
  std::string hidden(text);
  for (const auto& [value, shown] : secrets().all) {
    if (text == value) return shown;
    if (value.size() < shortest_inside_text) continue;
    for (size_t at = hidden.find(value); at != std::string::npos; at = hidden.find(value, at + shown.size())) {
      hidden.replace(at, value.size(), shown);
    }
  }
  return hidden;
}

}  // namespace tenon
