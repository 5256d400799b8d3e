#include "check/constants.h"

#include <fmt/format.h>
#include <algorithm>
#include <set>

#include "base/secrets.h"
#include "check/coercions.h"
#include "check/expressions.h"
#include "check/type_parts.h"
#include "plan/build.h"
#include "plan/walk.h"

namespace tenon::check {
namespace {

bool is_literal(const Expr& expression) {
  return expression.kind == ExprKind::Constant
             ? !expression.constant.empty()
             : expression.kind == ExprKind::Record && std::ranges::all_of(expression.operands, is_literal);
}

bool is_worth_folding(const Expr& expression) {
  if (!std::ranges::all_of(expression.operands, is_literal)) return false;
  if (expression.kind == ExprKind::List) return true;
  // `range` can make a list of any size, and the others need not give the same each time.
  return expression.kind == ExprKind::Call && !expression.operands.empty() && expression.name != "range" &&
         !expression.binding->varies && expression.name != "fail";
}

bool reads_rows(const Session& session, const Expr& expression, std::set<uint32_t>& seen) {
  if (expression.kind == ExprKind::Source || expression.kind == ExprKind::Flow) return true;
  if (expression.kind == ExprKind::Global) {
    return seen.insert(expression.index).second &&
           reads_rows(session, session.program.globals[expression.index].value, seen);
  }
  bool found = false;
  plan::for_each_child(expression, [&](const Expr& child) { found = found || reads_rows(session, child, seen); });
  return found;
}

bool is_made_of_calls(const Expr& expression) {
  const bool hides_parts = expression.function || !expression.steps.empty() || expression.kind == ExprKind::Global;
  return !hides_parts && is_sound(expression.type) && std::ranges::all_of(expression.operands, is_made_of_calls);
}

/// The texts of a constant, which may be a list of them.
std::span<const std::string_view> texts_in(const Value& value) {
  if (value.empty() || value.is_null()) return {};
  if (value.type().is(Kind::Text)) return {value.column().texts(), 1};
  if (!value.type().is(Kind::List) || !value.type().item().is(Kind::Text)) return {};
  return {value.column().items->texts() + value.column().ranges()[0].begin, value.column().ranges()[0].size};
}

/// What a function makes of a secret, such as a part of it, is secret too.
void pass_on_secrecy(const Expr& call, const Value& result) {
  const auto is_secret = [](std::string_view text) { return hide_secrets(text) != text; };
  const auto holds_secret = [&](const Expr& operand) {
    return std::ranges::any_of(texts_in(operand.constant), is_secret);
  };
  if (call.kind != ExprKind::Call || std::ranges::none_of(call.operands, holds_secret)) return;
  for (const std::string_view text : texts_in(result))
    if (!is_secret(text)) keep_secret(text, "…");
}

/// A `let` keeps the value that it gets here, so that one holding `uuid()` is the same in a path and in the rows.
Value evaluate(Session& session, Expr expression, uint32_t slot_count) {
  const std::function<void(Expr&)> settle_globals = [&](Expr& part) {
    if (part.kind != ExprKind::Global) return plan::for_each_child(part, settle_globals);
    plan::Global& global = session.program.globals[part.index];
    global.value = plan::make_constant(evaluate(session, global.value, global.slot_count), global.value.at);
    part = global.value;
  };
  settle_globals(expression);
  if (expression.kind == ExprKind::Constant) return expression.constant;
  return session.environment.evaluate(expression, slot_count, session.environment.now);
}

}  // namespace

Expr fold(Frame& frame, Expr expression) {
  if (!is_worth_folding(expression)) return expression;
  try {
    Value result = evaluate(frame.session, expression, 0);
    pass_on_secrecy(expression, result);
    return plan::make_constant(std::move(result), expression.at);
  } catch (const Failure& failure) {
    // No row need ever reach it, so this is no error.
    if (frame.enclosing_tries == 0) {
      frame.session.report({codes::always_fails, expression.at, "this fails whenever it is reached: " + failure.message,
                            failure.hint, Severity::Warning});
    }
    return expression;
  }
}

bool is_known_before_run(const Session& session, const Expr& expression) {
  std::set<uint32_t> seen;
  return plan::free_slots(expression).empty() && !reads_rows(session, expression, seen);
}

Value constant_value(Frame& frame, Expr expression, std::string_view what) {
  if (!is_sound(expression.type)) return {};
  const Location at = expression.at;
  if (!is_known_before_run(frame.session, expression)) {
    frame.error(codes::not_constant, at, fmt::format("{} must be known before the run", what),
                "it may use literals, params, `env` and functions of them, but no rows");
    return {};
  }
  // A mistake can hide in a step, a `let` or a function's body, where the expression's type does not show it.
  const bool may_be_broken = frame.session.incomplete || has_errors(frame.session.diagnostics);
  if (may_be_broken && !is_made_of_calls(expression)) return {};
  try {
    return evaluate(frame.session, std::move(expression), frame.slot_count);
  } catch (const Failure& failure) {
    const bool may_lack =
        frame.session.environment.purpose == Purpose::Check || frame.used_in.value_or(frame.place) == Place::Trial;
    if (failure.code == codes::missing_setting && (may_lack || has_errors(frame.session.diagnostics))) return {};
    std::erase_if(frame.session.diagnostics, [&](const Diagnostic& warning) {
      return warning.code == codes::always_fails && warning.at.file == at.file && warning.at.span == at.span;
    });
    frame.error(codes::always_fails, at, fmt::format("{} cannot be worked out: {}", what, failure.message),
                failure.hint);
    return {};
  }
}

std::optional<std::string> constant_text(Frame& frame, const Node& node, std::string_view what) {
  const Value value = constant_value(frame, coerce(frame, check_expression(frame, node), Kind::Text, what), what);
  if (value.empty()) return std::nullopt;
  if (!value.is_null()) return std::string(value.as_text());
  frame.error(codes::wrong_type, node, fmt::format("{} must be text, but this is null", what));
  return std::nullopt;
}

Expr make_missing(Type type, Location at, Failure why) {
  functions::Binding binding{.result = type, .kernel = [why](functions::Call&) -> const Column& { throw why; }};
  return {.kind = ExprKind::Call,
          .type = std::move(type),
          .at = at,
          .name = std::string(at.text()),
          .binding = std::make_shared<const functions::Binding>(std::move(binding))};
}

}  // namespace tenon::check
