#include "formats/json/schema/source_type.h"

#include <algorithm>
#include <mutex>

#include "formats/json/schema/outline.h"

namespace tenon::formats::json {
namespace {

bool says(const Outline& outline, std::string_view keyword, std::string_view value) {
  const auto has_it = [&](const Schema* schema) {
    const Node* node = schema->node->find(keyword);
    return node && node->text == value;
  };
  const auto has_it_if_string = [&](const Schema* schema) {
    return has_it(schema) || !(schema->types & json_types::string) || !schema->in_place().empty();
  };
  return std::ranges::any_of(outline.certain(), has_it) ||
         (std::ranges::any_of(outline.all(), has_it) && std::ranges::all_of(outline.all(), has_it_if_string));
}

Type string_type(const Outline& outline) {
  if (says(outline, "format", "date")) return Kind::Date;
  if (says(outline, "format", "date-time")) return Kind::Timestamp;
  return says(outline, "contentEncoding", "base64") ? Kind::Bytes : Kind::Text;
}

Type number_type(const Outline& outline) {
  for (const Schema* schema : outline.certain()) {
    if (!schema->multiple_of || schema->multiple_of->exponent < -max_precision) continue;
    return Type::decimal(max_precision, static_cast<int>(std::max<int64_t>(-schema->multiple_of->exponent, 0)));
  }
  return Kind::Float;
}

class Typing {
 public:
  explicit Typing(std::shared_ptr<const SchemaSet> schemas) : schemas_(std::move(schemas)) {}

  const SchemaSet& schemas() const { return *schemas_; }

  Type type_of(const Outline& outline) {
    const std::lock_guard lock(mutex_);
    Schema::List key;
    std::ranges::copy_if(outline.all(), std::back_inserter(key), says_something);
    // An array that holds itself, with no record between, finds json here.
    const auto [known, is_new] = types_.try_emplace({key, outline.types() | json_types::null}, Kind::Json);
    if (is_new) known->second = make_type(outline);
    return known->second;
  }

 private:
  /// A bare `$ref` does not, so that all references to one schema share a type.
  static bool says_something(const Schema* schema) {
    return !schema->node->find("$ref") || !schema->properties.empty() || !schema->required.empty() || schema->items ||
           schema->multiple_of || schema->node->find("format");
  }

  Type make_type(const Outline& outline) {
    const int types = outline.types() & ~json_types::null;
    const bool is_open = outline.types() == json_types::any;
    if (types == json_types::boolean) return Kind::Bool;
    if (types == json_types::integer) return Kind::Int;
    if (types == json_types::number || types == json_types::fraction) return number_type(outline);
    if (types == json_types::string) return string_type(outline);
    if (types == json_types::array || (is_open && !outline.items().all().empty()))
      return Type::list(type_of(outline.items()));
    if (types != json_types::object && !is_open) return Kind::Json;
    if (outline.property_names().empty())
      return is_open ? Type(Kind::Json) : Type::keyed(type_of(outline.other_properties()));
    const auto named = std::ranges::find_if(outline.all().rbegin(), outline.all().rend(),
                                            [](const Schema* schema) { return !schema->name.empty(); });
    if (named == outline.all().rend()) return Type::record(fields_of(outline));
    return Type::lazy_record((*named)->name, [this, outline] { return fields_of(outline); });
  }

  std::vector<Field> fields_of(const Outline& record) {
    std::vector<Field> fields;
    for (const std::string_view name : record.property_names()) {
      const Outline value = record.property(name);
      const bool is_required = record.requires_property(name) && !(value.types() & json_types::null);
      fields.push_back({std::string(name), type_of(value).with_required(is_required)});
    }
    return fields;
  }

  std::shared_ptr<const SchemaSet> schemas_;
  std::recursive_mutex mutex_;
  std::map<std::pair<Schema::List, int>, Type> types_;
};

/// A type that holds itself is never freed, so each version of a schema is typed once, however often an editor asks.
Typing& typing_of(const std::shared_ptr<const SchemaSet>& schemas) {
  static std::mutex mutex;
  static auto& typings = *new std::map<std::string_view, Typing>;
  const std::lock_guard lock(mutex);
  return typings.try_emplace(schemas->contents, schemas).first->second;
}

}  // namespace

Type source_type(const Options& options, bool is_lines) {
  Typing& typing = typing_of(load_schema(*options.text("schema")));
  return typing.type_of(find_rows(typing.schemas(), options, is_lines).row);
}

}  // namespace tenon::formats::json
