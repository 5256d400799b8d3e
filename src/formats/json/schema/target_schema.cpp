#include "formats/json/schema/target_schema.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/json/row_finder.h"

namespace tenon::formats::json {
namespace {

bool needs_whole_value(const Schema* schema) {
  return schema->in_place().size() > schema->all_of.size() || schema->choices || schema->unique_items ||
         schema->contains || !schema->prefix_items.empty() || schema->unevaluated_items ||
         schema->property_count.least > 1 || !schema->pattern_properties.empty();
}

}  // namespace

TargetSchema::TargetSchema(const Spec& spec, bool is_lines)
    : schemas_(load_schema(*spec.options.text("schema"))), rows_(find_rows(*schemas_, spec.options, is_lines)) {
  if (!schemas_->unsupported.empty()) {
    problems_.push_back(
        {.message = "output cannot be checked against this schema: " + schemas_->unsupported, .option = "schema"});
  }
  check_surroundings(spec);
  row_type_ = fit(spec.row, rows_.row, "");
}

void TargetSchema::check_surroundings(const Spec& spec) {
  const std::string hint = R"(build the whole document as one row, and write it with `each: ""`)";
  const std::vector<std::string> path = each_path(spec.options);
  Schema::List around = rows_.array ? rows_.array->certain() : Schema::List();
  for (const Schema* array : around) {
    row_count_ = {std::max(row_count_.least, array->item_count.least),
                  std::min(row_count_.most, array->item_count.most)};
  }
  if (!path.empty() && !rows_.array)
    problems_.push_back({"the schema has no array where `each:` points", hint, "each"});
  for (size_t level = 0; level < path.size(); ++level) {
    for (const Schema* object : rows_.objects[level].certain()) {
      around.push_back(object);
      for (const std::string_view name : object->required) {
        if (name != path[level])
          problems_.push_back({fmt::format("the schema requires `{}` beside `{}`", name, path[level]), hint, "each"});
      }
    }
  }
  if (std::ranges::any_of(around, needs_whole_value)) {
    problems_.push_back({"the schema has a rule about all rows together, such as `uniqueItems`", hint, "schema"});
  }
}

Type TargetSchema::fit(const Type& type, const Outline& outline, const std::string& path) {
  if (outline.all().empty() || !type.is_nested() || type.is_lazy()) return type;
  if (type.is(Kind::Record)) return fit_record(type, outline, path);
  return type.is_keyed() ? Type::keyed(fit(type.item().fields()[1].type, outline.other_properties(), path))
                         : Type::list(fit(type.item(), outline.items(), path));
}

Type TargetSchema::fit_record(const Type& type, const Outline& outline, const std::string& path) {
  std::vector<Field> fields = type.fields();
  for (Field& field : fields) {
    if (outline.forbids_property(field.name)) {
      problems_.push_back({.message = fmt::format("the schema has no `{}{}`", path, field.name),
                           .hint = fmt::format("there it has {}", fmt::join(outline.property_names(), ", ")),
                           .option = "schema"});
    }
    const Outline value = outline.property(field.name);
    field.type = fit(field.type, value, path + field.name + ".");
    if (value.types() & json_types::null || outline.requires_property(field.name)) continue;
    Options options = field.type.options();
    if (!options.has("nulls")) options.set("nulls", TextList{"omit"});
    field.type = field.type.with_options(std::move(options));
  }
  for (const std::string_view name : outline.property_names()) {
    if (!outline.requires_property(name) || type.find_field(name)) continue;
    problems_.push_back(
        {.message = fmt::format("the schema requires `{}{}`, which the rows lack", path, name), .option = "schema"});
  }
  return Type::record(std::move(fields));
}

}  // namespace tenon::formats::json
