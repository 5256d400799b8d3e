#pragma once

#include <compare>
#include <span>
#include <string>
#include <string_view>

#include "base/arena.h"

namespace tenon::formats::json {

/// A JSON value in an arena, with its numbers as written: a schema, or one row that is checked against it.
struct Node {
  std::string_view json;
  std::string_view text;  ///< Of a string, with padding.
  std::string_view key;   ///< Of a member of an object, with padding.
  std::span<const Node> children;

  bool is_object() const { return json[0] == '{'; }
  bool is_array() const { return json[0] == '['; }
  bool is_string() const { return json[0] == '"'; }
  bool is_number() const { return json[0] != '"' && json[0] <= '9'; }
  const Node* find(std::string_view name) const;
};

/// The text must be one valid value, with padding.
Node parse_tree(std::string_view json, Arena& arena);

/// The same text for values that JSON Schema holds equal, such as `1.0` and `1`, or objects in another order.
std::string canonical_text(const Node& node);

/// A JSON number of any size, exactly: `digits` times ten to the `exponent`.
struct Number {
  explicit Number(std::string_view json);

  bool is_whole() const { return exponent >= 0; }
  /// The divisor has at most 18 digits, and is not zero.
  bool is_multiple_of(const Number& divisor) const;
  std::strong_ordering operator<=>(const Number& other) const;

  int sign = 0;
  std::string digits;  ///< With no zero at either end.
  int64_t exponent = 0;
};

}  // namespace tenon::formats::json
