#include "formats/json/schema/outline.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/codes.h"
#include "formats/json/row_finder.h"

namespace tenon::formats::json {
namespace {

bool holds(const Schema::List& list, const Schema* schema) { return std::ranges::find(list, schema) != list.end(); }

uint8_t allowed_types(const Schema& schema, std::map<const Schema*, uint8_t>& known) {
  if (const auto found = known.find(&schema); found != known.end()) return found->second;
  uint8_t types = schema.types;
  for (const Schema* part : schema.all_of) types &= allowed_types(*part, known);
  for (const Schema::List* choices : {&schema.any_of, &schema.one_of}) {
    uint8_t in_any = choices->empty() ? json_types::any : 0;
    for (const Schema* choice : *choices) in_any |= allowed_types(*choice, known);
    types &= in_any;
  }
  return known[&schema] = types;
}

}  // namespace

Outline::Outline(const Schema::List& certain, const Schema::List& possible) {
  std::map<const Schema*, uint8_t> known;
  for (const Schema* schema : certain) {
    add(*schema, true);
    types_ &= allowed_types(*schema, known);
  }
  uint8_t in_any = 0;
  for (const Schema* schema : possible) {
    add(*schema, false);
    in_any |= allowed_types(*schema, known);
  }
  if (types_ == json_types::any && !possible.empty()) types_ = in_any;
}

void Outline::add(const Schema& schema, bool is_certain) {
  if (holds(is_certain ? certain_ : all_, &schema)) return;
  if (is_certain) certain_.push_back(&schema);
  for (const Schema* part : schema.all_of) add(*part, is_certain);
  if (!holds(all_, &schema)) all_.push_back(&schema);
  for (const Schema* branch : schema.in_place()) {
    if (branch != schema.negation && branch != schema.condition) add(*branch, false);
  }
}

std::vector<std::string_view> Outline::property_names() const {
  std::vector<std::string_view> names;
  std::set<std::string_view> seen;
  for (const Schema* schema : all_) {
    std::ranges::copy_if(schema->property_order, std::back_inserter(names),
                         [&](auto name) { return seen.insert(name).second; });
  }
  return names;
}

bool Outline::requires_property(std::string_view name) const {
  return std::ranges::any_of(certain_,
                             [&](const Schema* schema) { return std::ranges::count(schema->required, name); });
}

bool Outline::forbids_property(std::string_view name) const {
  return std::ranges::any_of(certain_, [&](const Schema* schema) {
    const bool is_closed = schema->additional_properties && schema->additional_properties->types == 0;
    return is_closed && schema->pattern_properties.empty() && !schema->properties.contains(name);
  });
}

Outline Outline::property(std::string_view name) const {
  Schema::List certain;
  Schema::List possible;
  for (const Schema* schema : all_) {
    const auto found = schema->properties.find(name);
    if (found != schema->properties.end()) (holds(certain_, schema) ? certain : possible).push_back(found->second);
  }
  return certain.empty() && possible.empty() ? other_properties() : Outline(certain, possible);
}

Outline Outline::other_properties() const {
  Schema::List possible;
  for (const Schema* schema : all_) {
    if (schema->additional_properties) possible.push_back(schema->additional_properties);
    for (const Schema::Pattern& pattern : schema->pattern_properties) possible.push_back(pattern.schema);
  }
  return Outline({}, possible);
}

Outline Outline::items() const {
  Schema::List certain;
  Schema::List possible;
  for (const Schema* schema : all_) {
    possible.insert(possible.end(), schema->prefix_items.begin(), schema->prefix_items.end());
    const bool for_every_item = schema->prefix_items.empty() && holds(certain_, schema);
    if (schema->items) (for_every_item ? certain : possible).push_back(schema->items);
  }
  return Outline(certain, possible);
}

RowOutline find_rows(const SchemaSet& schemas, const Options& options, bool is_lines) {
  const auto is_array = [](const Outline& outline) {
    if (outline.types() == json_types::any) return !outline.items().all().empty();
    return (outline.types() & ~json_types::null) == json_types::array;
  };
  RowOutline rows{Outline({schemas.root})};
  for (const std::string& key : each_path(options)) {
    const Outline& object = rows.objects.emplace_back(is_array(rows.row) ? rows.row.items() : rows.row);
    if (std::ranges::count(object.property_names(), key) == 0) {
      throw Failure(codes::not_in_file,
                    fmt::format("`each:` names {}, but there the schema has only [{}]", quote_value(key),
                                fmt::join(object.property_names(), ", ")),
                    *options.text("schema"));
    }
    rows.row = object.property(key);
  }
  const bool is_whole = rows.objects.empty() && (is_lines || options.text("each") == "");
  if (!is_whole && is_array(rows.row)) rows.array = std::exchange(rows.row, rows.row.items());
  return rows;
}

}  // namespace tenon::formats::json
