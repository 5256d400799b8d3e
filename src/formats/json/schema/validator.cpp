#include "formats/json/schema/validator.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/fault.h"
#include "values/utf8.h"

namespace tenon::formats::json {
namespace {

using Result = Validator::Result;

std::string describe(const Node& value) {
  if (value.is_object() || value.is_array()) return value.is_object() ? "an object" : "an array";
  return value.is_string() ? quote_value(value.text) : std::string(value.json.substr(0, 60));
}

Result refuse(const Node& value, std::string_view demand) {
  return Violation{fmt::format("the schema asks for {}, but this is {}", demand, describe(value))};
}

Result refuse_value(const Schema& schema, const Node& value) {
  for (const std::string_view keyword : {"const", "enum", "type"}) {
    const Node* demand = schema.node->find(keyword);
    if (!demand) continue;
    std::vector<std::string> choices;
    for (const Node& choice : keyword != "const" && demand->is_array() ? demand->children : std::span(demand, 1)) {
      if (choices.size() < 20) choices.push_back(keyword == "type" ? std::string(choice.text) : describe(choice));
    }
    return refuse(value, fmt::format("{}", fmt::join(choices, " or ")));
  }
  return Violation{"the schema does not allow it"};
}

Result check_count(Schema::Count allowed, uint64_t count, std::string_view things) {
  if (count >= allowed.least && count <= allowed.most) return {};
  const bool too_few = count < allowed.least;
  return Violation{fmt::format("the schema asks for at {} {} {}, but it has {}", too_few ? "least" : "most",
                               too_few ? allowed.least : allowed.most, things, count)};
}

Result check_number(const Schema& schema, const Node& value) {
  if (schema.bounds.empty() && !schema.multiple_of) return {};
  const Number number(value.json);
  for (const Schema::Bound& bound : schema.bounds) {
    const std::strong_ordering beyond = bound.is_upper ? number <=> bound.number : bound.number <=> number;
    if (beyond < 0 || (beyond == 0 && !bound.is_exclusive)) continue;
    const char* exclusive = bound.is_upper ? "less than" : "more than";
    const char* inclusive = bound.is_upper ? "at most" : "at least";
    return refuse(value, fmt::format("{} {}", bound.is_exclusive ? exclusive : inclusive, bound.json));
  }
  if (!schema.multiple_of || number.is_multiple_of(*schema.multiple_of)) return {};
  return refuse(value, fmt::format("a multiple of {}", schema.node->find("multipleOf")->json));
}

}  // namespace

Result Validator::check(const Schema& schema, const Node& value, Evaluated* outer) {
  if (!(schema.types & json_type_of(value)) || (schema.choices && !schema.choices->contains(canonical_text(value)))) {
    return refuse_value(schema, value);
  }
  const Schema* for_the_rest = value.is_array() ? schema.unevaluated_items : schema.unevaluated_properties;
  Evaluated own(outer || for_the_rest ? value.children.size() : 0);
  Evaluated* evaluated = own.empty() ? nullptr : &own;
  Result result;
  if (value.is_number()) result = check_number(schema, value);
  if (value.is_string()) result = check_string(schema, value);
  if (value.is_array()) result = check_array(schema, value, evaluated);
  if (value.is_object()) result = check_object(schema, value, evaluated);
  if (!result) result = check_in_place(schema, value, evaluated);
  for (size_t i = 0; !result && i < own.size(); ++i) {
    if (!own[i]) result = check_child(for_the_rest, value, i, evaluated);
  }
  for (size_t i = 0; !result && outer && i < own.size(); ++i) (*outer)[i] = (*outer)[i] || own[i];
  return result;
}

Result Validator::check_child(const Schema* schema, const Node& value, size_t index, Evaluated* evaluated) {
  if (!schema) return {};
  const Node& child = value.children[index];
  Result result = check(*schema, child);
  if (result && value.is_object()) result->field.insert(0, std::string(child.key) + (result->field.empty() ? "" : "."));
  if (!result && evaluated) (*evaluated)[index] = true;
  return result;
}

bool Validator::matches(const Schema::Pattern& pattern, std::string_view text) {
  return matchers_.try_emplace(&pattern, *pattern.regex).first->second.test(text);
}

Result Validator::check_string(const Schema& schema, const Node& value) {
  if (schema.pattern && !matches(*schema.pattern, value.text)) {
    return refuse(value, fmt::format("text that matches {}", quote_value(schema.pattern->text)));
  }
  return check_count(schema.length, count_code_points(value.text), "characters");
}

Result Validator::check_array(const Schema& schema, const Node& value, Evaluated* evaluated) {
  uint64_t contained = 0;
  std::set<std::string> seen;
  for (size_t i = 0; i < value.children.size(); ++i) {
    const Schema* item = i < schema.prefix_items.size() ? schema.prefix_items[i] : schema.items;
    if (Result result = check_child(item, value, i, evaluated)) return result;
    contained += schema.contains && !check_child(schema.contains, value, i, evaluated);
    if (schema.unique_items && !seen.insert(canonical_text(value.children[i])).second) {
      return Violation{
          fmt::format("the schema asks for unique items, but {} is repeated", describe(value.children[i]))};
    }
  }
  if (Result result = check_count(schema.item_count, value.children.size(), "items")) return result;
  return schema.contains ? check_count(schema.contains_count, contained, "items that fit `contains`") : Result();
}

Result Validator::check_object(const Schema& schema, const Node& value, Evaluated* evaluated) {
  for (const std::string_view name : schema.required) {
    if (!value.find(name)) return Violation{"the schema requires it, but it is missing", std::string(name)};
  }
  for (size_t i = 0; i < value.children.size(); ++i) {
    if (Result result = check_member(schema, value, i, evaluated)) return result;
  }
  for (const auto& [key, dependent] : schema.dependencies) {
    if (Result result = value.find(key) ? check(*dependent, value, evaluated) : Result()) return result;
  }
  return check_count(schema.property_count, value.children.size(), "keys");
}

Result Validator::check_member(const Schema& schema, const Node& object, size_t index, Evaluated* evaluated) {
  const std::string_view key = object.children[index].key;
  if (schema.property_names) {
    if (Result result = check(*schema.property_names, {.json = R"("")", .text = key})) {
      return Violation{"as a key, " + result->message, std::string(key)};
    }
  }
  const auto declared = schema.properties.find(key);
  bool is_additional = declared == schema.properties.end();
  for (const Schema::Pattern& pattern : schema.pattern_properties) {
    if (!matches(pattern, key)) continue;
    is_additional = false;
    if (Result result = check_child(pattern.schema, object, index, evaluated)) return result;
  }
  if (declared != schema.properties.end()) return check_child(declared->second, object, index, evaluated);
  return check_child(is_additional ? schema.additional_properties : nullptr, object, index, evaluated);
}

Result Validator::check_in_place(const Schema& schema, const Node& value, Evaluated* evaluated) {
  for (const Schema* part : schema.all_of) {
    if (Result result = check(*part, value, evaluated)) return result;
  }
  const auto fits = [&](const Schema* choice) { return !check(*choice, value, evaluated); };
  if (!schema.any_of.empty() && std::ranges::count_if(schema.any_of, fits) == 0) {
    return Violation{fmt::format("{} fits none of the choices in the schema's `anyOf`", describe(value))};
  }
  if (const auto count = std::ranges::count_if(schema.one_of, fits); !schema.one_of.empty() && count != 1) {
    return Violation{fmt::format("{} fits {} of the choices in the schema's `oneOf`", describe(value), count)};
  }
  if (schema.negation && !check(*schema.negation, value)) {
    return Violation{fmt::format("the schema's `not` rules out {}", describe(value))};
  }
  if (!schema.condition) return {};
  const Schema* branch = fits(schema.condition) ? schema.then : schema.otherwise;
  return branch ? check(*branch, value, evaluated) : Result();
}

}  // namespace tenon::formats::json
