#include "formats/json/schema/schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "formats/json/schema/documents.h"

namespace tenon::formats::json {
namespace {

using Resource = SchemaDocuments::Resource;

/// RE2 spells ECMAScript's `\u00e9` as `\x{00e9}`.
std::string to_re2(std::string_view pattern) {
  std::string converted;
  for (size_t at = 0; at < pattern.size();) {
    const bool is_code = pattern.substr(at).starts_with("\\u");
    const std::string_view part = pattern.substr(at, is_code ? 6 : pattern[at] == '\\' ? 2 : 1);
    converted += is_code ? fmt::format("\\x{{{}}}", part.substr(2)) : std::string(part);
    at += part.size();
  }
  return converted;
}

class Loader {
 public:
  explicit Loader(SchemaSet& set) : set_(set), documents_(set.arena) {}

  void load(const std::string& path) {
    const SchemaDocuments::Target root = documents_.open(path);
    set_.root = &schema_at(*root.node, *root.resource);
    for (; !waiting_.empty(); waiting_.pop_front()) {
      std::tie(schema_, resource_) = waiting_.front();
      read_schema();
    }
    for (const Schema& schema : set_.schemas) refuse_cycles(schema, 0);
    set_.contents = documents_.contents();
  }

 private:
  struct Known {
    Schema* schema = nullptr;
    const Resource* resource = nullptr;
    bool has_no_cycle = false;
  };

  Schema& schema_at(const Node& node, const Resource& outer) {
    Known& known = known_[&node];
    if (known.schema) return *known.schema;
    known = {&set_.schemas.emplace_back(Schema{.node = &node}), &documents_.resource_at(node, outer)};
    waiting_.emplace_back(known.schema, known.resource);
    return *known.schema;
  }
  const Schema* child(const Node& node) { return &schema_at(node, *resource_); }

  void expect(bool holds, const Node& node, std::string_view what) const {
    if (holds) return;
    const std::string subject = node.key.empty() ? "this" : fmt::format("`{}`", node.key);
    throw SchemaDocuments::mistake(*resource_, node, fmt::format("in a JSON Schema, {} must be {}", subject, what));
  }

  void read_schema() {
    const Node& node = *schema_->node;
    if (node.json == "false") schema_->types = 0;
    if (node.json == "false" || node.json == "true") return;
    if (node.is_array() && is_dependency_.contains(&node)) return read_required(node);
    expect(node.is_object(), node, "an object or a bool");
    for (const Node& member : node.children) {
      read_subschemas(member);
      read_limit(member);
      read_other(member);
    }
    // OpenAPI 3.0
    if (const Node* nullable = node.find("nullable"); nullable && nullable->json == "true")
      schema_->types |= json_types::null;
  }

  void read_subschemas(const Node& member) {
    static const std::map<std::string_view, const Schema* Schema::*> singles = {
        {"items", &Schema::items},
        {"contains", &Schema::contains},
        {"unevaluatedItems", &Schema::unevaluated_items},
        {"additionalProperties", &Schema::additional_properties},
        {"unevaluatedProperties", &Schema::unevaluated_properties},
        {"propertyNames", &Schema::property_names},
        {"not", &Schema::negation},
        {"if", &Schema::condition},
        {"then", &Schema::then},
        {"else", &Schema::otherwise}};
    static const std::map<std::string_view, Schema::List Schema::*> lists = {{"prefixItems", &Schema::prefix_items},
                                                                             {"allOf", &Schema::all_of},
                                                                             {"anyOf", &Schema::any_of},
                                                                             {"oneOf", &Schema::one_of}};
    std::string_view key = member.key;
    if (key == "items" && member.is_array()) {
      key = "prefixItems";
      if (const Node* rest = schema_->node->find("additionalItems")) schema_->items = child(*rest);
    }
    if (const auto found = singles.find(key); found != singles.end()) schema_->*found->second = child(member);
    if (const auto found = lists.find(key); found != lists.end()) {
      expect(member.is_array(), member, "an array");
      for (const Node& item : member.children) (schema_->*found->second).push_back(child(item));
    }
    const bool depends = key == "dependencies" || key == "dependentRequired" || key == "dependentSchemas";
    if (!depends && key != "properties" && key != "patternProperties") return;
    expect(member.is_object(), member, "an object");
    for (const Node& entry : member.children) {
      if (depends) {
        is_dependency_.insert(&entry);
        schema_->dependencies.emplace_back(entry.key, child(entry));
      } else if (key == "patternProperties") {
        schema_->pattern_properties.push_back(compile(entry.key, child(entry)));
      } else if (schema_->properties.emplace(entry.key, child(entry)).second) {
        schema_->property_order.push_back(entry.key);
      }
    }
  }

  void read_limit(const Node& member) {
    static const std::map<std::string_view, Schema::Count Schema::*> counts = {{"Length", &Schema::length},
                                                                               {"Items", &Schema::item_count},
                                                                               {"Contains", &Schema::contains_count},
                                                                               {"Properties", &Schema::property_count}};
    const std::string_view key = member.key;
    const bool is_upper = key.starts_with("max") || key == "exclusiveMaximum";
    const bool is_exclusive = key == "exclusiveMinimum" || key == "exclusiveMaximum";
    if (key == "minimum" || key == "maximum" || (is_exclusive && member.is_number())) {
      expect(member.is_number(), member, "a number");
      const Node* flag = schema_->node->find(is_upper ? "exclusiveMaximum" : "exclusiveMinimum");
      schema_->bounds.push_back(
          {member.json, Number(member.json), is_upper, is_exclusive || (flag && flag->json == "true")});
    } else if ((key.starts_with("min") || key.starts_with("max")) && counts.contains(key.substr(3))) {
      expect(json_type_of(member) == json_types::integer && member.json[0] != '-', member, "a count");
      Schema::Count& count = schema_->*counts.at(key.substr(3));
      (is_upper ? count.most : count.least) =
          static_cast<uint64_t>(std::min(std::strtod(member.json.data(), nullptr), 1e18));
    } else if (key == "multipleOf") {
      expect(member.is_number(), member, "a number");
      const Number& divisor = schema_->multiple_of.emplace(member.json);
      expect(divisor.sign > 0 && divisor.digits.size() <= 18, member, "above 0, with at most 18 digits");
    }
  }

  void read_other(const Node& member) {
    const std::string_view key = member.key;
    if (key == "type") read_types(member);
    if (key == "enum" || key == "const") read_choices(member);
    if (key == "required") read_required(member);
    if (key == "uniqueItems") schema_->unique_items = member.json == "true";
    if (key == "$dynamicRef" || key == "$recursiveRef") set_.unsupported = fmt::format("it uses `{}`", key);
    if (key == "pattern" || key == "$ref") expect(member.is_string(), member, "a string");
    if (key == "pattern") schema_->pattern = compile(member.text, nullptr);
    if (key != "$ref") return;
    const SchemaDocuments::Target target = documents_.resolve(*resource_, member);
    Schema& named = schema_at(*target.node, *target.resource);
    named.name = target.node->key.empty() ? member.text : target.node->key;
    schema_->all_of.push_back(&named);
  }

  void read_types(const Node& member) {
    using namespace json_types;
    static const std::map<std::string_view, uint8_t> names = {
        {"null", null},     {"boolean", boolean}, {"integer", integer}, {"number", number},
        {"string", string}, {"array", array},     {"object", object}};
    uint8_t types = 0;
    for (const Node& name : member.is_array() ? member.children : std::span(&member, 1)) {
      expect(names.contains(name.text), member, "null, boolean, integer, number, string, array or object");
      types |= names.at(name.text);
    }
    schema_->types &= types;
  }

  void read_choices(const Node& member) {
    expect(member.key == "const" || member.is_array(), member, "an array");
    std::set<std::string> choices;
    uint8_t types = 0;
    for (const Node& choice : member.key == "enum" ? member.children : std::span(&member, 1)) {
      std::string text = canonical_text(choice);
      if (!schema_->choices || schema_->choices->contains(text)) choices.insert(std::move(text));
      types |= json_type_of(choice);
    }
    schema_->choices = std::move(choices);
    schema_->types &= types;
  }

  void read_required(const Node& names) {
    expect(names.is_array() && std::ranges::all_of(names.children, &Node::is_string), names, "an array of names");
    for (const Node& name : names.children) schema_->required.push_back(name.text);
  }

  Schema::Pattern compile(std::string_view text, const Schema* schema) {
    const auto regex = Regex::compile(to_re2(text), {.just_in_time = false});
    if (!regex) set_.unsupported = fmt::format("its pattern {} is not RE2: {}", quote_value(text), regex.error());
    return {text, regex ? std::optional(*regex) : std::nullopt, schema};
  }

  void refuse_cycles(const Schema& schema, int depth) {
    constexpr int longest_chain = 100;
    Known& known = known_[schema.node];
    if (known.has_no_cycle) return;
    if (depth > longest_chain) {
      throw SchemaDocuments::mistake(*known.resource, *schema.node,
                                     "this schema is defined by itself, with no value between");
    }
    for (const Schema* part : schema.in_place()) refuse_cycles(*part, depth + 1);
    known.has_no_cycle = true;
  }

  SchemaSet& set_;
  SchemaDocuments documents_;
  std::map<const Node*, Known> known_;
  std::set<const Node*> is_dependency_;
  std::deque<std::pair<Schema*, const Resource*>> waiting_;
  Schema* schema_ = nullptr;
  const Resource* resource_ = nullptr;
};

}  // namespace

uint8_t json_type_of(const Node& node) {
  using namespace json_types;
  if (node.is_number()) return Number(node.json).is_whole() ? integer : fraction;
  return node.is_string()      ? string
         : node.is_object()    ? object
         : node.is_array()     ? array
         : node.json == "null" ? null
                               : boolean;
}

Schema::List Schema::in_place() const {
  List parts = {negation, condition, then, otherwise};
  for (const List* list : {&all_of, &any_of, &one_of}) parts.insert(parts.end(), list->begin(), list->end());
  for (const auto& [key, schema] : dependencies) parts.push_back(schema);
  std::erase(parts, nullptr);
  return parts;
}

std::shared_ptr<const SchemaSet> load_schema(const std::string& path) {
  auto set = std::make_shared<SchemaSet>();
  Loader(*set).load(path);
  return set;
}

}  // namespace tenon::formats::json
