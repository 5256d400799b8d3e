#include "check/sync_attributes.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "base/suggest.h"
#include "check/calls.h"
#include "check/coercions.h"
#include "check/declarations.h"
#include "check/endpoints.h"
#include "check/expressions.h"
#include "check/options.h"
#include "check/type_parts.h"
#include "plan/build.h"
#include "values/utf8.h"

namespace tenon::check {
namespace {

Expr text_constant(std::string_view text, Location at) { return plan::make_constant(Value::of_text(text), at); }

}  // namespace

const Node* find_endpoint(const project::Scope& scope, const Node& into) {
  if (into.value()->kind != Syntax::Name) return into.value();
  const Node* declared = scope.declared(Syntax::Target, into.value()->name);
  return declared ? declared->value() : nullptr;
}

SyncAttributes::SyncAttributes(Frame& frame, const Node& into, plan::Sync& sync) : frame_(frame), sync_(sync) {
  const Node* call = find_endpoint(frame.scope, into);
  sync.is_directory = call && call->name == "entries";
  if (call && !sync.is_directory && call->name != "table") {
    frame.error(codes::wrong_type, *into.value(), "a sync's target is a `table` or `entries`",
                "a file is written whole, by a `flow`");
    return;
  }
  // A test reaches no server, so it needs no settings for one.
  Frame outer{frame.session, frame.scope, frame.session.test ? Place::Trial : frame.place};
  endpoint_ = check_target(outer, *into.value(), {}, frame.at(into)).endpoint;
  if (!call) return;
  if (call->parent->type() && endpoint_.row.is(Kind::Record)) shape_ = endpoint_.row;
  for (const char* name : {"mode", "key"}) {
    const Node* option = find_option(*call, name);
    if (!option || call->parent != &into) continue;
    frame.error(codes::invalid_option, *option, fmt::format("a sync's table takes no `{}:`", name),
                "its `key` lines and rules say what is written");
  }
}

std::optional<Field> SyncAttributes::look_up(std::string_view name, Location at) const {
  const auto declared = std::ranges::find_if(
      shape_.fields(), [&](const Field& field) { return equals_ignoring_ascii_case(field.name, name); });
  const bool is_declared = declared != shape_.fields().end();
  if (sync_.is_directory) {
    return Field{std::string(name),
                 is_declared && innermost(declared->type).is(Kind::Bytes) ? Kind::Bytes : Kind::Text};
  }
  const plan::TableColumn* column = endpoint_.table ? endpoint_.table->find(name) : nullptr;
  const bool is_required = column && column->not_null;
  if (is_declared) {
    return Field{declared->name, plain_type(declared->type).with_required(is_required || declared->type.required())};
  }
  // A read gives at most ten places, but a sync must see all that it may have written.
  if (column && column->type.is(Kind::Decimal) && column->fraction_digits > column->type.scale() &&
      column->fraction_digits < max_precision)
    return Field{column->name, Type::decimal(max_precision, column->fraction_digits).with_required(is_required)};
  if (column)
    return Field{column->name, (column->declared.empty() ? Kind::Null : column->type).with_required(is_required)};
  if (!endpoint_.table && shape_.fields().empty()) return Field{std::string(name), Kind::Null};
  std::vector<std::string> names = field_names(shape_);
  if (endpoint_.table) {
    names.clear();
    for (const plan::TableColumn& each : endpoint_.table->columns) names.push_back(each.name);
  }
  const std::string hint = did_you_mean(name, names);
  frame_.error(codes::unknown_field, at, fmt::format("the table has no column `{}`", name),
               hint.empty() ? fmt::format("it has `{}`", fmt::join(names, "`, `")) : hint);
  return std::nullopt;
}

std::optional<uint32_t> SyncAttributes::find(std::string_view name, Location at) {
  if (sync_.is_directory && equals_ignoring_ascii_case(name, "dn")) return plan::Sync::dn_attribute;
  std::optional<Field> field = name.empty() ? std::nullopt : look_up(name, at);
  if (!field) return std::nullopt;
  const auto known = std::ranges::find_if(sync_.attributes, [&](const Field& each) {
    return sync_.is_directory ? equals_ignoring_ascii_case(each.name, name) : each.name == field->name;
  });
  const auto place = static_cast<uint32_t>(known - sync_.attributes.begin());
  if (known == sync_.attributes.end()) sync_.attributes.push_back(std::move(*field));
  return place;
}

void SyncAttributes::add_all(Location at) {
  for (const Field& field : shape_.fields()) find(field.name, at);
  if (!endpoint_.table || !shape_.fields().empty()) return;
  for (const plan::TableColumn& column : endpoint_.table->columns) find(column.name, at);
}

/// As RFC 4517 spells it.
Expr SyncAttributes::as_directory_value(Expr value) {
  const Location at = value.at;
  switch (value.type.kind()) {
    case Kind::Text:
    case Kind::Bytes:
    case Kind::Invalid:
      return value;
    case Kind::Null:
      return coerce(frame_, std::move(value), Kind::Text, "the value");
    case Kind::Bool:
      return call_builtin(frame_, "upper", {call_builtin(frame_, "text", {std::move(value)}, at)}, at);
    case Kind::Timestamp:
      return call_builtin(frame_, "format_time", {std::move(value), text_constant("%Y%m%d%H%M%SZ", at)}, at);
    case Kind::List:
    case Kind::Record:
      return frame_.error(codes::wrong_type, at,
                          fmt::format("an attribute holds plain values, but this is {}", describe(value.type)));
    default:
      return call_builtin(frame_, "text", {std::move(value)}, at);
  }
}

Expr SyncAttributes::fit(uint32_t attribute, Expr value) {
  const Location at = value.at;
  if (!is_sound(value.type)) return value;
  if (attribute == plan::Sync::dn_attribute) return coerce(frame_, std::move(value), Kind::Text, "a DN");
  if (sync_.is_directory) {
    if (!value.type.is(Kind::List)) return as_directory_value(std::move(value));
    if (value.type.item().is(Kind::Text) || value.type.item().is(Kind::Bytes)) return value;
    const plan::Slot slot = frame_.new_slot();
    Expr item = as_directory_value(plan::make_reference(ExprKind::Variable, slot, value.type.item(), at));
    const Type type = Type::list(item.type);
    Expr query = plan::make_expression(ExprKind::Query, type, at, std::move(item));
    query.steps.push_back({.at = at, .action = plan::From{{"value", slot}, std::move(value)}});
    return query;
  }
  Field& column = sync_.attributes[attribute];
  if (value.type.is_nested()) {
    return frame_.error(codes::wrong_type, at,
                        fmt::format("a column holds one value, but this is {}", describe(value.type)),
                        "use `join` or `to_json`");
  }
  if (column.type.is(Kind::Null)) column.type = plain_type(value.type).with_required(column.type.required());
  if (column.type.is(Kind::Text) && !value.type.is(Kind::Text) && !value.type.is(Kind::Null)) {
    value = call_builtin(frame_, "text", {std::move(value)}, at);
  }
  return coerce(frame_, std::move(value), plain_type(column.type), fmt::format("the column `{}`", column.name));
}

void SyncAttributes::settle_types() {
  for (Field& field : sync_.attributes) {
    if (field.type.is(Kind::Null)) field.type = Type(Kind::Text).with_required(field.type.required());
  }
}

void SyncAttributes::make_entry_type(const std::vector<std::string_view>& spellings) {
  std::vector<Field> fields;
  sync_.entry_attributes.clear();
  const auto add = [&](const std::string& name, uint32_t attribute) {
    if (std::ranges::count(fields, name, &Field::name) > 0) return;
    const bool is_dn = attribute == plan::Sync::dn_attribute;
    const Type type = is_dn ? Kind::Text : plain_type(sync_.attributes[attribute].type);
    fields.push_back({name, sync_.is_directory && !is_dn ? Type::list(type) : type});
    sync_.entry_attributes.push_back(attribute);
  };
  if (sync_.is_directory) add("dn", plan::Sync::dn_attribute);
  for (uint32_t index = 0; index < sync_.attributes.size(); ++index) add(sync_.attributes[index].name, index);
  for (const std::string_view name : spellings) add(std::string(name), *find(name, {}));
  sync_.entry = Type::record(std::move(fields));
}

}  // namespace tenon::check
