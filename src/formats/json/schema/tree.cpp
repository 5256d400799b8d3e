#include "formats/json/schema/tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "values/json_scanner.h"
#include "values/json_text.h"

namespace tenon::formats::json {
namespace {

class TreeParser {
 public:
  explicit TreeParser(Arena& arena) : arena_(arena) {}

  Node parse(const char* start) {
    start = scanner_.skip_space(start);
    if ((*start | 0x20) != '{') {
      const std::string_view json(start, scanner_.skip_value(start, 0));
      return {.json = json, .text = *start == '"' ? unescape(json.substr(1, json.size() - 2)) : ""};
    }
    const size_t first = open_.size();
    const char* at = scanner_.skip_space(start + 1);
    for (; *at != *start + 2; at += *at == ',') {
      std::string_view key;
      if (bool escaped = false; *start == '{') at = scanner_.skip_key(at, key, escaped);
      Node child = parse(at);
      if (*start == '{') child.key = unescape(key);
      open_.push_back(child);
      at = scanner_.skip_space(child.json.end());
    }
    const std::span children(arena_.allocate<Node>(open_.size() - first), open_.size() - first);
    std::ranges::uninitialized_copy(std::span(open_).subspan(first), children);
    open_.resize(first);
    return {.json = {start, at + 1}, .children = children};
  }

 private:
  std::string_view unescape(std::string_view escaped) {
    char* end = escaped.contains('\\') ? unescape_json(arena_.reserve(escaped.size()), escaped) : nullptr;
    return end ? arena_.keep(end) : escaped;
  }

  Arena& arena_;
  JsonScanner scanner_;
  std::vector<Node> open_;
};

}  // namespace

const Node* Node::find(std::string_view name) const {
  const auto found = is_object() ? std::ranges::find(children, name, &Node::key) : children.end();
  return found == children.end() ? nullptr : &*found;
}

Node parse_tree(std::string_view json, Arena& arena) { return TreeParser(arena).parse(json.data()); }

std::string canonical_text(const Node& node) {
  if (node.is_string()) return quote_json(node.text);
  if (node.is_number()) {
    const Number number(node.json);
    return fmt::format("{}*{}e{}", number.sign, number.digits, number.exponent);
  }
  if (!node.is_object() && !node.is_array()) return std::string(node.json);
  std::vector<std::string> parts;
  for (const Node& child : node.children) parts.push_back(quote_json(child.key) + canonical_text(child));
  if (node.is_object()) std::ranges::sort(parts);
  return fmt::format("{}{}{}", node.json.front(), fmt::join(parts, ","), node.json.back());
}

Number::Number(std::string_view json) {
  constexpr int64_t beyond_any_use = int64_t{1} << 60;
  const size_t letter = std::min(json.find_first_of("eE"), json.size());
  if (letter < json.size()) {
    const char* start = json.begin() + letter + 1 + (json[letter + 1] == '+');
    const bool fits = std::from_chars(start, json.end(), exponent).ec == std::errc();
    exponent = std::clamp(fits ? exponent : *start == '-' ? INT64_MIN : INT64_MAX, -beyond_any_use, beyond_any_use);
  }
  digits = json.substr(0, letter);
  if (const size_t point = digits.find('.'); point != std::string::npos) {
    exponent -= static_cast<int64_t>(digits.erase(point, 1).size() - point);
  }
  digits.erase(0, digits.find_first_not_of("-0"));
  for (; digits.ends_with('0'); ++exponent) digits.pop_back();
  sign = digits.empty() ? 0 : json[0] == '-' ? -1 : 1;
  if (sign == 0) exponent = 0;
}

bool Number::is_multiple_of(const Number& divisor) const {
  if (sign == 0) return true;
  if (exponent < divisor.exponent) return false;
  // More zeros than a divisor can have factors of 2 or 5 change nothing.
  const int64_t zeros = std::min<int64_t>(exponent - divisor.exponent, 64);
  const uint64_t modulus = std::stoull(divisor.digits);
  uint64_t rest = 0;
  for (const char digit : digits + std::string(zeros, '0')) rest = (rest * 10 + (digit - '0')) % modulus;
  return rest == 0;
}

std::strong_ordering Number::operator<=>(const Number& other) const {
  if (sign != other.sign) return sign <=> other.sign;
  std::strong_ordering size = exponent + std::ssize(digits) <=> other.exponent + std::ssize(other.digits);
  if (size == 0) size = digits <=> other.digits;
  return sign < 0 ? 0 <=> size : size;
}

}  // namespace tenon::formats::json
