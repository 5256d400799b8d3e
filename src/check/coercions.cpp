#include "check/coercions.h"

#include <fmt/format.h>

#include "base/suggest.h"
#include "check/constants.h"
#include "check/type_parts.h"
#include "functions/coercion.h"
#include "plan/build.h"
#include "plan/walk.h"

namespace tenon::check {
namespace {

/// As `common_type`, but a record gets the fields of both.
std::optional<Type> merged_type(const Type& a, const Type& b) {
  if (a.is(Kind::List) && b.is(Kind::List)) {
    const std::optional<Type> item = merged_type(a.item(), b.item());
    return item ? std::optional(with_item(a, *item)) : std::nullopt;
  }
  if (!a.is(Kind::Record) || !b.is(Kind::Record)) return functions::common_type(a, b);
  std::vector<Field> fields = a.fields();
  for (const Field& field : b.fields()) {
    const std::optional<size_t> index = a.find_field(field.name);
    const std::optional<Type> type = index ? merged_type(fields[*index].type, field.type) : field.type;
    if (!type) return std::nullopt;
    if (index) fields[*index].type = *type;
    if (!index) fields.push_back(field);
  }
  return Type::record(std::move(fields));
}

/// Names the field in which two types clash, if they do in one.
std::string clash(const Type& a, const Type& b, const std::string& path = {}) {
  if (a.is(Kind::List) && b.is(Kind::List)) return clash(a.item(), b.item(), path);
  if (a.is(Kind::Record) && b.is(Kind::Record)) {
    for (const Field& field : b.fields()) {
      const std::optional<size_t> index = a.find_field(field.name);
      if (!index || merged_type(a.fields()[*index].type, field.type)) continue;
      return clash(a.fields()[*index].type, field.type, (path.empty() ? "" : path + ".") + field.name);
    }
    return "give the records the same fields, with `null` for those that have no value";
  }
  return path.empty() ? "" : fmt::format("`{}` is {} in one and {} in the other", path, describe(a), describe(b));
}

/// A list that arrives block by block is converted a row at a time.
Expr coerce_rows(Frame& frame, Expr list, const Type& to, std::string_view what) {
  const Location at = list.at;
  const plan::Slot slot = frame.new_slot();
  Expr row = coerce(frame, plan::make_reference(ExprKind::Variable, slot, list.type.item(), at), to.item(), what);
  Expr query = plan::make_expression(ExprKind::Query, plain_type(to), at, std::move(row));
  query.steps.push_back({.at = at, .action = plan::From{{"row", slot}, std::move(list)}});
  return query;
}

}  // namespace

Location member_location(const Frame& frame, Location value, std::string_view name) {
  if (value.file != &frame.scope.file()) return value;
  const Node* outer = &frame.scope.tree().node_at(value.span.begin + 1);
  while (outer->parent && outer->span.end < value.span.end) outer = outer->parent;
  const Node* found = nullptr;
  syntax::walk(*outer, [&](const Node& node) {
    if (!found && node.kind == Syntax::Member && node.name == name) found = &node;
  });
  return found ? frame.name_at(*found) : value;
}

bool report_extra_field(Frame& frame, const Type& from, const Type& to, Location value, std::string_view what) {
  const Type& given = innermost(from);
  const Type& wanted = innermost(to);
  if (!given.is(Kind::Record) || !wanted.is(Kind::Record)) return false;
  bool found = false;
  for (const Field& field : given.fields()) {
    if (const std::optional<size_t> index = wanted.find_field(field.name)) {
      found |= report_extra_field(frame, field.type, wanted.fields()[*index].type, value, what);
      continue;
    }
    const std::string hint = did_you_mean(field.name, field_names(wanted));
    frame.error(codes::unknown_field, member_location(frame, value, field.name),
                fmt::format("{} has no field `{}`", what, field.name),
                hint.empty() ? "leave the field out, or declare it" : hint);
    found = true;
  }
  return found;
}

std::optional<functions::Binding> find_coercion(Frame& frame, const Type& from, const Type& to, Location value,
                                                std::string_view what) {
  if (!is_sound(from) || !is_sound(to)) return std::nullopt;
  Schemas& schemas = frame.session.schemas;
  if (schemas.has_stand_in(from) || schemas.has_stand_in(to)) {
    if (from != to) {
      schemas.use_like(from, to);
      schemas.use_like(to, from);
    }
    return functions::Binding{.result = to};
  }
  functions::Bound bound = functions::coercion(from, to);
  if (bound) return std::move(*bound);
  if (report_extra_field(frame, from, to, value, what)) return std::nullopt;
  if (from.is_nested() && from.kind() == to.kind()) {
    frame.error(codes::wrong_type, value, fmt::format("this does not fit {}: {}", what, bound.error().message),
                bound.error().hint);
  } else {
    frame.error(
        codes::wrong_type, value, fmt::format("{} must be {}, but this is {}", what, describe(to), describe(from)),
        to.is(Kind::Bool) ? "compare it with something, as in `x != 0` or `x is not null`" : bound.error().hint);
  }
  return std::nullopt;
}

Expr coerce(Frame& frame, Expr expression, const Type& to, std::string_view what) {
  if (expression.type == to && !has_part(to, &Type::required)) return expression;
  std::optional<functions::Binding> binding = find_coercion(frame, expression.type, to, expression.at, what);
  if (!binding) return {.at = expression.at};
  const Type result = plain_type(to);
  if (!binding->kernel) {
    if (expression.kind == ExprKind::Constant) expression.constant = Value(result, expression.constant.column(), 0);
    expression.type = result;
    return expression;
  }
  if (plan::is_streamed(expression)) return coerce_rows(frame, std::move(expression), to, what);
  binding->result = result;
  return fold(frame, plan::make_call(std::move(*binding), "", std::move(expression)));
}

Type unify(Frame& frame, std::span<Expr> expressions, std::string_view what, Records records) {
  const Schemas& schemas = frame.session.schemas;
  Type common = Kind::Null;
  for (const Expr& expression : expressions) {
    if (!is_sound(expression.type)) return {};
    const std::optional<Type> wider = records == Records::AllFields ? merged_type(common, expression.type)
                                                                    : functions::common_type(common, expression.type);
    const bool from_schema = schemas.has_stand_in(common) || schemas.has_stand_in(expression.type);
    if (from_schema && !functions::common_type(common, expression.type)) {
      for (const Expr& each : expressions) use_whole(frame, each);
      return common;
    }
    if (!wider) {
      frame.error(codes::wrong_type, expression.at,
                  fmt::format("{} must have one type, but this is {} and the one before is {}", what,
                              describe(expression.type), describe(common)),
                  clash(common, expression.type));
      return {};
    }
    common = *wider;
  }
  for (Expr& expression : expressions) expression = coerce(frame, std::move(expression), common, what);
  return common;
}

void use_whole(Frame& frame, const Expr& expression) {
  const std::string record = frame.session.schemas.use_whole(expression.type);
  if (record.empty()) return;
  frame.error(codes::too_large, expression.at,
              fmt::format("the schema's `{}` is recursive or too large to be used whole", record),
              "make a record of the fields that you need");
}

}  // namespace tenon::check
