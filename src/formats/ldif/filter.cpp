#include "formats/ldif/filter.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "formats/ldif/record.h"

namespace tenon::formats::ldif {
namespace {

constexpr int deepest_filter = 100;

bool take(std::string_view& rest, char mark) {
  if (!rest.starts_with(mark)) return false;
  rest.remove_prefix(1);
  return true;
}

void skip_spaces(std::string_view& rest) { rest.remove_prefix(std::min(rest.find_first_not_of(" \t\n"), rest.size())); }

bool has_sound_escapes(std::string_view value) {
  const auto is_hex = [&](size_t at) { return at < value.size() && std::isxdigit(static_cast<uint8_t>(value[at])); };
  for (size_t at = 0; at < value.size(); ++at)
    if (value[at] == '\0' || (value[at] == '\\' && !(is_hex(at + 1) && is_hex(at + 2)))) return false;
  return true;
}

/// Such as `cn=A*`, `uidNumber>=1000` and `ou:dn:=people`.
bool take_test(std::string_view& rest, TextList& attributes) {
  const std::string_view test = rest.substr(0, rest.find_first_of("()"));
  rest.remove_prefix(test.size());
  const std::string_view name = test.substr(0, test.find_first_of("=~<>:"));
  if (!name.empty()) attributes.emplace_back(name);
  return test.contains('=') && (is_attribute_name(name) || test.starts_with(':')) && has_sound_escapes(test);
}

bool take_filter(std::string_view& rest, TextList& attributes, int depth) {
  skip_spaces(rest);
  if (depth > deepest_filter || !take(rest, '(')) return false;
  if (take(rest, '!')) {
    if (!take_filter(rest, attributes, depth + 1)) return false;
  } else if (take(rest, '&') || take(rest, '|')) {
    while (!rest.starts_with(')'))
      if (!take_filter(rest, attributes, depth + 1)) return false;
  } else if (!take_test(rest, attributes)) {
    return false;
  }
  const bool is_closed = take(rest, ')');
  skip_spaces(rest);
  return is_closed;
}

}  // namespace

std::string escape_in_filter(std::string_view value) {
  std::string escaped;
  for (const char byte : value) {
    const bool is_plain = byte >= ' ' && byte <= '~' && !std::string_view("*()\\").contains(byte);
    escaped += is_plain ? std::string(1, byte) : fmt::format("\\{:02x}", static_cast<uint8_t>(byte));
  }
  return escaped;
}

std::string equality_filter(std::string_view attribute, std::string_view value) {
  return fmt::format("({}={})", attribute, escape_in_filter(value));
}

std::optional<TextList> filter_attributes(std::string_view filter) {
  TextList attributes;
  if (!take_filter(filter, attributes, 0) || !filter.empty()) return std::nullopt;
  return attributes;
}

}  // namespace tenon::formats::ldif
