#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "formats/json/schema/tree.h"
#include "values/regex.h"

namespace tenon::formats::json {

/// A set of JSON's types. A number is `integer` or `fraction`.
namespace json_types {
inline constexpr uint8_t null = 1, boolean = 2, integer = 4, fraction = 8, string = 16, array = 32, object = 64;
inline constexpr uint8_t number = integer | fraction, any = 127;
}  // namespace json_types

uint8_t json_type_of(const Node& node);

/// One JSON Schema, of any draft from 4 to 2020-12, with its references followed.
struct Schema {
  using List = std::vector<const Schema*>;
  struct Count {
    uint64_t least = 0;
    uint64_t most = UINT64_MAX;
  };
  struct Bound {
    std::string_view json;
    Number number;
    bool is_upper = false;
    bool is_exclusive = false;
  };
  struct Pattern {
    std::string_view text;
    std::optional<Regex> regex;  ///< Absent if RE2 cannot read it.
    const Schema* schema = nullptr;
  };

  const Node* node = nullptr;
  std::string name;  ///< Set if a `$ref` points here.
  uint8_t types = json_types::any;
  std::optional<std::set<std::string>> choices;  ///< Canonical texts.

  std::vector<Bound> bounds;
  std::optional<Number> multiple_of;
  Count length;
  std::optional<Pattern> pattern;

  List prefix_items;
  const Schema* items = nullptr;
  const Schema* contains = nullptr;
  const Schema* unevaluated_items = nullptr;
  Count item_count;
  Count contains_count{1};
  bool unique_items = false;

  std::vector<std::string_view> property_order;
  std::map<std::string_view, const Schema*> properties;
  std::vector<Pattern> pattern_properties;
  const Schema* additional_properties = nullptr;
  const Schema* unevaluated_properties = nullptr;
  const Schema* property_names = nullptr;
  std::vector<std::string_view> required;
  std::vector<std::pair<std::string_view, const Schema*>> dependencies;
  Count property_count;

  List all_of;  ///< With the target of `$ref`.
  List any_of;
  List one_of;
  const Schema* negation = nullptr;
  const Schema* condition = nullptr;
  const Schema* then = nullptr;
  const Schema* otherwise = nullptr;

  /// Those that apply to the same value as this one.
  List in_place() const;
};

/// A schema file, and all the files on disk that it refers to.
struct SchemaSet {
  const Schema* root = nullptr;
  /// If not empty, why values cannot be validated. Types can still be found.
  std::string unsupported;
  /// The same for two sets that were loaded from the same, unchanged files.
  std::string contents;
  Arena arena;
  std::deque<Schema> schemas;
};

/// Throws a `Failure` for a file that is missing or is no schema. It never uses the network.
std::shared_ptr<const SchemaSet> load_schema(const std::string& path);

}  // namespace tenon::formats::json
