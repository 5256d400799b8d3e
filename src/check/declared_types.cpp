#include "check/declared_types.h"

#include <fmt/format.h>
#include <set>
#include <utility>

#include "base/suggest.h"
#include "check/coercions.h"
#include "check/constants.h"
#include "check/expressions.h"
#include "check/file_options.h"
#include "check/options.h"

namespace tenon::check {
namespace {

std::vector<Kind> scalar_kinds() {
  std::vector<Kind> kinds;
  for (Kind kind = Kind::Bool; kind < Kind::List; kind = Kind(std::to_underlying(kind) + 1)) kinds.push_back(kind);
  return kinds;
}

Type check_decimal(Frame& frame, const Node& node) {
  const std::vector<const Node*> arguments = positional_arguments(node);
  if (arguments.size() != 2) {
    frame.error(codes::wrong_arguments, node, "a decimal needs its number of digits and of places",
                "`decimal(9, 2)` holds up to 9999999.99");
    return {};
  }
  int64_t numbers[2] = {};
  for (size_t i = 0; i < 2; ++i) {
    const std::string_view what = i == 0 ? "the number of digits" : "the number of places";
    const Value value =
        constant_value(frame, coerce(frame, check_expression(frame, *arguments[i]->value()), Kind::Int, what), what);
    frame.session.incomplete |= value.empty();
    if (value.empty()) return {};
    numbers[i] = value.is_null() ? -1 : value.as_int();
  }
  const auto [precision, scale] = numbers;
  if (precision >= 1 && precision <= max_precision && scale >= 0 && scale <= precision) {
    return Type::decimal(static_cast<int>(precision), static_cast<int>(scale));
  }
  frame.error(codes::wrong_arguments, node, "a decimal has from 1 to 38 digits, and no more places than digits");
  return {};
}

Type unknown_type(const Frame& frame, const Node& node) {
  static const std::map<std::string_view, std::string_view> foreign = {
      {"string", "text"},
      {"str", "text"},
      {"varchar", "text"},
      {"char", "text"},
      {"integer", "int"},
      {"long", "int"},
      {"bigint", "int"},
      {"boolean", "bool"},
      {"double", "float"},
      {"number", "decimal(9, 2)"},
      {"numeric", "decimal(9, 2)"},
  };
  std::vector<std::string> candidates;
  for (const Kind kind : scalar_kinds()) candidates.emplace_back(kind_name(kind));
  for (const auto& alias : frame.scope.visible(Syntax::TypeAlias)) candidates.push_back(frame.scope.spelling(alias));
  const auto ours = foreign.find(node.name);
  frame.name_error(
      codes::unknown_type, node, fmt::format("there is no type `{}`", node.name),
      ours == foreign.end() ? did_you_mean(node.name, candidates) : fmt::format("did you mean `{}`?", ours->second));
  return {};
}

Type check_named(Frame& frame, const Node& node) {
  for (const Kind kind : scalar_kinds()) {
    if (kind_name(kind) == node.name) return kind == Kind::Decimal ? check_decimal(frame, node) : kind;
  }
  const project::Resolution resolution = frame.scope.resolve(node);
  if (resolution.problem) {
    frame.session.report(*resolution.problem);
    return {};
  }
  if (!resolution.definition) return unknown_type(frame, node);
  return check_alias(frame.session, resolution.definition, frame.at(node));
}

Type check_fields(Frame& frame, const Node& node) {
  std::vector<Field> fields;
  std::set<std::string_view> names;
  for (const Node* field : node.all(Syntax::FieldType)) {
    Type type = check_type(frame, *field->type());
    if (names.insert(field->name).second) {
      fields.push_back({std::string(field->name), std::move(type)});
    } else {
      frame.name_error(codes::repeated_name, *field, fmt::format("this record already has a field `{}`", field->name));
    }
  }
  return node.damaged ? Type() : Type::record(std::move(fields));
}

Type check_bare(Frame& frame, const Node& node) {
  if (node.kind == Syntax::NamedType) return check_named(frame, node);
  if (node.kind == Syntax::RecordType) return check_fields(frame, node);
  if (node.kind == Syntax::ListType) return Type::list(check_type(frame, *node.type()));
  return node.kind == Syntax::MapType ? Type::keyed(check_type(frame, *node.type())) : Type();
}

Type with_written_options(Frame& frame, const Node& node, const Type& type) {
  const std::vector<const Node*> positional = positional_arguments(node);
  if (!positional.empty() && node.name != "decimal") {
    frame.error(codes::wrong_arguments, *positional[0], fmt::format("`{}` takes only options, by name", node.name),
                fmt::format("for a fixed width, write `{}(width: 10)`", node.name));
  }
  const std::vector<OptionSpec> specs = options_of_type(type.is(Kind::Record));
  const CheckedOptions written = check_options(frame, node, specs, fmt::format("`{}`", node.name));
  if (!written.complete) {
    frame.session.incomplete = true;
    return {};
  }
  Options options = type.options();
  for (const auto& [name, setting] : written.options.all()) options.set(name, setting);
  return (written.options.has("repeat") ? Type::list(type) : type).with_options(std::move(options));
}

}  // namespace

Type check_type(Frame& frame, const Node& node) {
  if (!frame.session.may_descend(1, frame.at(node))) return {};
  ++frame.session.depth;
  Type type = check_bare(frame, node);
  --frame.session.depth;
  if (node.kind != Syntax::NamedType && !frame.may_hold(type, node)) return {};
  if (node.child(Syntax::Argument) && !type.is(Kind::Invalid)) type = with_written_options(frame, node, type);
  frame.note(node, type);
  return node.variant == syntax::Variant::Required ? type.with_required(true) : type;
}

Type check_alias(Session& session, const project::Definition& alias, Location use) {
  if (!session.may_use(alias, use)) return {};
  if (const auto known = session.aliases.find(alias.node); known != session.aliases.end()) return known->second;
  Frame frame{session, *alias.scope, Place::Shared};
  const InProgress checking(session, alias);
  return session.aliases[alias.node] = check_type(frame, *alias.node->type());
}

}  // namespace tenon::check
