#include "cli/command.h"

#include <fmt/format.h>
#include <charconv>

#include "base/usage_error.h"

namespace tenon::cli {

std::vector<std::string> Arguments::all(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::string> Arguments::find(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end() || found->second.empty()) return std::nullopt;
  return found->second.back();
}

std::optional<int64_t> Arguments::number(std::string_view name, int64_t least, int64_t most) const {
  const std::optional<std::string> text = find(name);
  if (!text) return std::nullopt;
  int64_t value = 0;
  const char* end = text->data() + text->size();
  const auto parsed = std::from_chars(text->data(), end, value);
  if (parsed.ec == std::errc() && parsed.ptr == end && value >= least && value <= most) return value;
  const std::string range = most == INT64_MAX ? "up" : fmt::format("to {}", most);
  throw usage_error(fmt::format("{} takes a whole number from {} {}, not {}", name, least, range, quote_value(*text)));
}

std::map<std::string, std::string> Arguments::pairs(std::string_view name) const {
  std::map<std::string, std::string> pairs;
  for (const std::string& pair : all(name)) {
    const size_t equals = pair.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw usage_error(fmt::format("{} takes a name, `=` and a value, with no spaces around the `=`", name));
    }
    if (!pairs.emplace(pair.substr(0, equals), pair.substr(equals + 1)).second) {
      throw usage_error(fmt::format("{} names `{}` twice", name, pair.substr(0, equals)));
    }
  }
  return pairs;
}

}  // namespace tenon::cli
