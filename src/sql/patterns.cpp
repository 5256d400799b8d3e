#include "sql/patterns.h"

#include <cctype>

namespace tenon::sql {
namespace {

/// What stands for an escape inside square brackets.
std::optional<std::string> class_members(char letter) {
  switch (letter) {
    case 'd':
      return "0-9";
    case 'w':
      return "0-9A-Za-z_";
    case 's':
      return R"( \t\n\f\r)";
    case 't':
    case 'n':
    case 'r':
      return std::string{'\\', letter};
    default:
      return std::ispunct(static_cast<uint8_t>(letter)) ? std::optional(std::string{'\\', letter}) : std::nullopt;
  }
}

/// Takes a class, after its `[`, off the pattern.
std::optional<std::string> take_class(std::string_view& pattern) {
  std::string members = pattern.starts_with('^') ? "[^" : "[";
  pattern.remove_prefix(members.size() - 1);
  if (pattern.starts_with(']')) return std::nullopt;
  while (pattern.size() > 1 && pattern[0] != ']') {
    const bool is_escape = pattern[0] == '\\';
    const auto piece = is_escape ? class_members(pattern[1]) : std::string(1, pattern[0]);
    if (!piece || *piece == "[" || *piece == "&") return std::nullopt;
    pattern.remove_prefix(1 + is_escape);
    const bool starts_range = pattern.starts_with('-') && !pattern.starts_with("-]");
    if (starts_range && (piece->size() > 2 || *piece == "-" || members.ends_with('-'))) return std::nullopt;
    members += *piece;
  }
  if (!pattern.starts_with(']')) return std::nullopt;
  pattern.remove_prefix(1);
  return members + "]";
}

/// Takes a count such as `2,5}` off the pattern. PostgreSQL allows up to 255.
std::optional<std::string> take_count(std::string_view& pattern) {
  const size_t end = pattern.find_first_not_of("0123456789,");
  if (end == std::string_view::npos || end == 0 || pattern[end] != '}' || pattern[0] == ',') return std::nullopt;
  const std::string_view count = pattern.substr(0, end);
  const size_t comma = std::min(count.find(','), count.size());
  if (comma > 2 || count.size() > comma + 3 || count.find(',', comma + 1) != std::string_view::npos)
    return std::nullopt;
  pattern.remove_prefix(end + 1);
  return "{" + std::string(count) + "}";
}

std::optional<std::string> take_piece(std::string_view& pattern, std::string_view end) {
  const char byte = pattern[0];
  pattern.remove_prefix(1);
  if (byte == '[') return take_class(pattern);
  if (byte == '{') return take_count(pattern);
  if (byte == '.') return R"([^\n])";
  if (byte == '(' && pattern.starts_with('?') && !pattern.starts_with("?:")) return std::nullopt;
  if (byte == '^' || byte == '$') {
    if (!pattern.empty() && std::string_view("*+?{").contains(pattern[0])) return std::nullopt;
    return std::string(byte == '^' ? "^" : end);
  }
  if (byte != '\\' || pattern.empty()) return std::string(1, byte);
  const char letter = pattern[0];
  pattern.remove_prefix(1);
  const bool is_negated = letter == 'D' || letter == 'W' || letter == 'S';
  const auto members = class_members(is_negated ? static_cast<char>(std::tolower(letter)) : letter);
  return members ? std::optional((is_negated ? "[^" : "[") + *members + "]") : std::nullopt;
}

}  // namespace

std::optional<std::string> portable_pattern(std::string_view pattern, std::string_view end) {
  std::string portable;
  while (!pattern.empty()) {
    const std::optional<std::string> piece = take_piece(pattern, end);
    if (!piece) return std::nullopt;
    portable += *piece;
  }
  return portable;
}

}  // namespace tenon::sql
