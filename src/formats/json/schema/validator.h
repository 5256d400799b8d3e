#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/json/schema/schema.h"

namespace tenon::formats::json {

struct Violation {
  std::string message;
  std::string field;  ///< Such as "lines.sku".
};

/// Checks values against schemas, for one thread. `format` is not checked, as the standard has it.
class Validator {
 public:
  using Result = std::optional<Violation>;

  Result check(const Schema& schema, const Node& value) { return check(schema, value, nullptr); }

 private:
  /// Which of a value's children some keyword has looked at. Kept only for `unevaluatedProperties` and its like.
  using Evaluated = std::vector<bool>;

  Result check(const Schema& schema, const Node& value, Evaluated* outer);
  Result check_string(const Schema& schema, const Node& value);
  Result check_array(const Schema& schema, const Node& value, Evaluated* evaluated);
  Result check_object(const Schema& schema, const Node& value, Evaluated* evaluated);
  Result check_member(const Schema& schema, const Node& object, size_t index, Evaluated* evaluated);
  Result check_in_place(const Schema& schema, const Node& value, Evaluated* evaluated);
  Result check_child(const Schema* schema, const Node& value, size_t index, Evaluated* evaluated);
  bool matches(const Schema::Pattern& pattern, std::string_view text);

  std::map<const Schema::Pattern*, Matcher> matchers_;
};

}  // namespace tenon::formats::json
