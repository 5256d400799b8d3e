#include "check/user_functions.h"

#include <fmt/format.h>
#include <algorithm>

#include "check/arguments.h"
#include "check/coercions.h"
#include "check/constants.h"
#include "check/declared_types.h"
#include "check/expressions.h"
#include "check/signature.h"
#include "check/sql_bodies.h"
#include "check/type_parts.h"
#include "functions/lua.h"
#include "plan/build.h"

namespace tenon::check {
namespace {

/// A default has slots of its own, so one that is not a constant becomes a function of no parameters.
Expr check_default(const Frame& outer, const Node& parameter, const std::optional<Type>& type) {
  Frame frame{outer.session, outer.scope, Place::Shared};
  Expr value = check_expression(frame, *parameter.value());
  if (!parameter.type() && type && is_sound(value.type) && !value.type.is(Kind::Text) && !value.type.is(Kind::Null)) {
    return frame.error(codes::wrong_type, value.at, "a parameter with no type is text, but its default is not",
                       fmt::format("write `{}: {}`", parameter.name, describe(value.type)));
  }
  if (type) value = coerce(frame, std::move(value), *type, fmt::format("`{}`", parameter.name));
  if (value.kind == ExprKind::Constant) return value;
  Expr call{.kind = ExprKind::Apply, .type = value.type, .at = value.at};
  call.function = std::make_shared<const plan::Function>(
      plan::Function{std::string(parameter.name), call.at, {}, frame.slot_count, std::move(value)});
  return call;
}

void check_parameters(Frame& frame, const Node& node, bool only_sql, UserFunction& function) {
  for (const Node* written : node.all(Syntax::Parameter)) {
    if (frame.find(written->name)) {
      frame.name_error(codes::repeated_name, *written, fmt::format("there is already a parameter `{}`", written->name));
    }
    UserFunction::Parameter& parameter = function.parameters.emplace_back();
    if (written->type()) parameter.type = check_type(frame, *written->type());
    if (!written->type() && !only_sql) parameter.type = Kind::Text;
    if (written->value()) parameter.fallback = check_default(frame, *written, parameter.type);
    frame.bind(*written, plain_type(parameter.type.value_or(Kind::Null)));
  }
}

/// The `return`, inside each `let`.
Expr check_result(Frame& frame, const Node& node, const std::optional<Type>& declared) {
  HeldValues lets(frame);
  for (const Node* let : node.all(Syntax::Let)) {
    Expr value = check_expression(frame, *let->value());
    const plan::Slot slot = frame.bind(*let, value.type);
    lets.hold_in(slot, std::move(value));
  }
  Expr result = check_expression(frame, *node.child(Syntax::Return)->value());
  if (declared) result = coerce(frame, std::move(result), *declared, fmt::format("the result of `{}`", node.name));
  return lets.around(std::move(result));
}

Expr check_lua(Frame& frame, const Node& lua, const plan::Function& function, const Type& result) {
  if (lua.damaged || !is_sound(result) || !is_sound(Type::record(function.parameters))) return {};
  const Location at = frame.at(*lua.value());
  auto binding =
      functions::bind_lua({function.name, function.parameters, plain_type(result), std::string(lua.value()->name), at});
  if (!binding) {
    const int line = std::clamp(binding.error().line, at.line(), at.file->line_count());
    return frame.error(codes::invalid_body, Location{at.file, at.file->line_span(line)},
                       "this is not valid Lua: " + binding.error().message);
  }
  Expr call{.kind = ExprKind::Call, .type = plain_type(result), .at = at, .name = "lua"};
  for (const Field& parameter : function.parameters) {
    call.parameters.push_back(call.operands.size());
    call.operands.push_back(plan::make_reference(ExprKind::Variable, call.operands.size(), parameter.type, at));
  }
  call.binding = std::make_shared<const functions::Binding>(std::move(*binding));
  return coerce(frame, std::move(call), result, "the result");
}

void check_parts(const Frame& frame, const Node& node) {
  const Node* body = nullptr;
  for (const Node* part : node.children) {
    if (part->kind == Syntax::Let && (body || !node.child(Syntax::Return))) {
      frame.name_error(codes::invalid_body, *part, "a `let` must come before a `return`, which alone can read it");
    } else if (part->kind == Syntax::Palette && part != node.child(Syntax::Palette)) {
      frame.error(codes::invalid_body, *part, "a function is in one palette group");
    } else if (part->kind == Syntax::Return || part->kind == Syntax::Lua) {
      if (body) frame.error(codes::invalid_body, *part, "a function has one `return` or one `lua` body");
      body = part;
    }
  }
  if (node.damaged) return;
  if (!body && !node.child(Syntax::Sql)) {
    frame.name_error(codes::invalid_body, node, fmt::format("`{}` has no body", node.name),
                     "give it a `return`, a `lua` body or an `sql` body");
  } else if (!node.child(Syntax::Return) && !node.type()) {
    frame.name_error(codes::invalid_body, node, fmt::format("`{}` has no `return` to give its type", node.name),
                     "declare the result after the parameters, as in `-> text`");
  }
}

std::string runs_only_in_database(std::string_view name) {
  return fmt::format("`{}` has only `sql` bodies, so it runs only in a database", name);
}

/// Whether some engine may get the flow. A run finds out for sure before it reads a row.
bool may_run_as_sql(const Frame& frame, const plan::Function& function) {
  const Session& session = frame.session;
  if (session.test || frame.place != Place::Script) return false;
  const auto reads_files = [](const plan::SqlBody& body) {
    return std::ranges::count(body.products, "spark") + std::ranges::count(body.products, "duckdb") > 0;
  };
  return session.environment.runs_as_sql ||
         (session.environment.purpose == Purpose::Check && std::ranges::any_of(function.sql_bodies, reads_files)) ||
         std::ranges::any_of(session.program.sources,
                             [](const plan::Source& source) { return source.endpoint.connection != nullptr; });
}

UserFunction check_definition(Session& session, const project::Definition& definition) {
  const Node& node = *definition.node;
  Frame frame{session, *definition.scope, Place::Shared};
  const bool only_sql = !node.child(Syntax::Return) && !node.child(Syntax::Lua);
  UserFunction function;
  check_parts(frame, node);
  check_parameters(frame, node, only_sql, function);
  const std::optional<Type> declared = node.type() ? std::optional(check_type(frame, *node.type())) : std::nullopt;
  plan::Function plan{definition.full_name(), frame.name_at(node)};
  plan.sql_bodies = check_sql_bodies(frame, node);
  plan.has_only_sql = only_sql;
  for (const Name& parameter : frame.names) plan.parameters.push_back({std::string(parameter.text), parameter.type});
  if (only_sql) {
    frame.database_only = plan.name;
    plan.body = make_missing(plain_type(declared.value_or(Type())), plan.at,
                             Failure(codes::needs_database, runs_only_in_database(plan.name)));
  } else {
    plan.body = node.child(Syntax::Return)
                    ? check_result(frame, node, declared)
                    : check_lua(frame, *node.child(Syntax::Lua), plan, declared.value_or(Type()));
  }
  plan.slot_count = frame.slot_count;
  function.result = plan.body.type;
  function.plan = std::make_shared<const plan::Function>(std::move(plan));
  function.database_only = frame.database_only;
  if (declared && (only_sql || is_sound(function.result))) function.result = plain_type(*declared);
  frame.note(node, function.result);
  return function;
}

Expr pass_argument(Frame& frame, Expr value, const Node& written, const UserFunction::Parameter& parameter,
                   std::string_view function) {
  if (!parameter.type) return value;
  if (!written.type() && is_sound(value.type) && !value.type.is(Kind::Text) && !value.type.is(Kind::Null)) {
    return frame.error(
        codes::wrong_type, value.at,
        fmt::format("`{}` takes text as `{}`, but this is {}", function, written.name, describe(value.type)),
        fmt::format("a parameter with no type is text: declare `{}: {}`, or convert this with `text(…)`", written.name,
                    describe(value.type)));
  }
  return coerce(frame, std::move(value), *parameter.type, fmt::format("the `{}` of `{}`", written.name, function));
}

}  // namespace

std::shared_ptr<const UserFunction> check_function(Session& session, const project::Definition& function,
                                                   Location use) {
  if (!session.may_use(function, use)) return nullptr;
  if (const auto known = session.functions.find(function.node); known != session.functions.end()) return known->second;
  const InProgress checking(session, function);
  session.incomplete |= function.node->damaged;
  return session.functions[function.node] = std::make_shared<const UserFunction>(check_definition(session, function));
}

std::optional<std::vector<size_t>> match_user_arguments(const Frame& frame, const Node& call,
                                                        const project::Definition& function) {
  std::vector<functions::Parameter> parameters;
  for (const Node* parameter : function.node->all(Syntax::Parameter)) {
    parameters.push_back({.name = parameter->name, .optional = parameter->value() != nullptr});
  }
  return match_arguments(frame, call, parameters, [&] { return written_signature(function); });
}

Expr check_user_call(Frame& frame, const Node& node, const project::Definition& definition) {
  const auto function = check_function(frame.session, definition, frame.name_at(node));
  std::vector<Expr> values = check_arguments(frame, node);
  if (!function || definition.node->damaged) return {};
  const auto places = match_user_arguments(frame, node, definition);
  if (!places) return {};

  Expr call{.kind = ExprKind::Apply, .type = function->result, .at = frame.at(node), .function = function->plan};
  const std::vector<const Node*> written = definition.node->all(Syntax::Parameter);
  for (const UserFunction::Parameter& parameter : function->parameters) {
    const size_t place = call.operands.size();
    const size_t given = std::ranges::find(*places, place) - places->begin();
    call.operands.push_back(
        given == values.size() ? *parameter.fallback
                               : pass_argument(frame, std::move(values[given]), *written[place], parameter, node.name));
  }
  if (!std::ranges::all_of(call.operands, is_sound, &Expr::type)) return {};
  if (function->database_only.empty()) return call;

  if (frame.place != Place::Shared && !may_run_as_sql(frame, *function->plan)) {
    return frame.name_error(codes::needs_database, node, runs_only_in_database(function->database_only),
                            "give it a `return` or a `lua` body too");
  }
  frame.database_only = function->database_only;
  return call;
}

}  // namespace tenon::check
