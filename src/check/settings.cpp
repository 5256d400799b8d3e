#include "check/settings.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/secrets.h"
#include "base/suggest.h"
#include "check/arguments.h"
#include "check/coercions.h"
#include "check/constants.h"
#include "check/declarations.h"
#include "check/declared_types.h"
#include "check/expressions.h"
#include "check/tests.h"
#include "check/type_parts.h"
#include "plan/build.h"
#include "values/value_reader.h"

namespace tenon::check {
namespace {

Failure missing(std::string message, std::string hint) {
  Failure failure(codes::missing_setting, std::move(message));
  failure.hint = std::move(hint);
  failure.status = ExitStatus::Usage;
  return failure;
}

Failure missing_param(const Node& param) {
  return missing(fmt::format("the param `{}` has no value", param.name),
                 fmt::format("pass `--set {0}=VALUE`, or in a test write `given ${0} = …`", param.name));
}

bool is_needed(const Frame& frame) {
  return frame.used_in.value_or(frame.place) == Place::Script && frame.session.environment.purpose == Purpose::Run;
}

/// Text is read as a file's cell would be. The items of a list are separated by commas.
Value read_setting(const Type& type, std::string_view text) {
  const bool is_list = type.is(Kind::List);
  if (innermost(type).is(Kind::Record) || (is_list && type.item().is_nested())) {
    throw Failure(codes::invalid_setting, "only single values and lists of them can be set");
  }
  Arena arena;
  std::vector<std::string_view> cells;
  for (size_t start = 0; start <= text.size() && !(is_list && text.empty());) {
    const size_t end = is_list ? std::min(text.find(',', start), text.size()) : text.size();
    cells.push_back(arena.copy(text.substr(start, end - start)));
    start = end + 1;
  }
  Faults faults;
  const Column& values = ValueReader(innermost(type), {}, {}, {.blank_is_null = false})
                             .read(make_column(arena, cells.size(), cells.data()), arena, faults);
  if (!faults.empty()) throw Failure(faults[0].code, faults[0].message);
  const Range all{0, values.size};
  return Value(plain_type(type), is_list ? make_list(arena, 1, &all, values) : values, 0);
}

void check_assigned_names(Session& session, const Environment::Assignments& assignments, std::string_view option,
                          Syntax kind, std::string_view noun) {
  for (const auto& [name, value] : assignments) {
    const Node* declared = session.script.declared(kind, name);
    if (!declared) {
      session.report({codes::invalid_setting,
                      {},
                      fmt::format("{}: {} has no {} `{}`", option, session.script.file().path(), noun, name),
                      did_you_mean(name, declared_names(session.script, kind))});
    } else if (kind == Syntax::Flow && !declared->child(Syntax::Into)) {
      session.report({codes::invalid_setting, session.script.tree().name_location(*declared),
                      fmt::format("{}: the flow `{}` has no `into` to give the format", option, name)});
    }
  }
}

}  // namespace

Expr check_param(Session& session, const Node& param) {
  Frame frame{session, session.script, Place::Trial};
  const Type type = check_type(frame, *param.type());
  const auto set = session.environment.params.find(param.name);
  const Node* given = find_given(session, param);
  const Node* written = given ? given->value() : param.value();
  const std::string what = fmt::format("the param `{}`", param.name);
  Expr value = written ? coerce(frame, check_expression(frame, *written), type, what) : Expr{};
  if (!is_sound(type)) return {};
  try {
    if (!given && set != session.environment.params.end()) {
      return plan::make_constant(read_setting(type, set->second), frame.at(param));
    }
  } catch (const Failure& failure) {
    return frame.name_error(codes::invalid_setting, param, fmt::format("--set {}: {}", param.name, failure.message));
  }
  const Value known = constant_value(frame, std::move(value), what);
  if (!known.empty()) return plan::make_constant(known, frame.at(param));
  return make_missing(plain_type(type), frame.name_at(param), missing_param(param));
}

void require_setting(const Frame& frame, const Node& param, const Expr& value, Location use) {
  if (!is_needed(frame) || value.kind == ExprKind::Constant) return;
  const Failure failure = missing_param(param);
  const bool reported = std::ranges::count(frame.session.diagnostics, failure.message, &Diagnostic::message) > 0;
  if (!reported) frame.error(failure.code, use, failure.message, fmt::format("pass `--set {}=VALUE`", param.name));
}

Expr check_env(Frame& frame, const Node& call) {
  if (!has_plain_arguments(call, 1, 1)) return wrong_form(frame, call);
  const std::optional<std::string> name = constant_text(frame, *call.children[0]->value(), "a variable's name");
  const auto& variable = frame.session.environment.variable;
  const Location at = frame.at(call);
  if (const auto value = name && variable ? variable(*name) : std::nullopt) {
    keep_secret(*value, *name);
    return plan::make_constant(Value::of_text(*value), at);
  }
  const bool has_fallback = call.role == syntax::Role::Left && call.parent->variant == syntax::Variant::Fallback;
  if (name && has_fallback) return plan::make_constant(Value::null(Kind::Text), at);
  const Failure failure = missing(fmt::format("the environment variable {} is not set", name.value_or("")),
                                  fmt::format("set it, or give a default with `{} ?? \"…\"`", at.text()));
  if (name && is_needed(frame)) return frame.error(failure.code, at, failure.message, failure.hint);
  return make_missing(Kind::Text, at, failure);
}

void check_assignments(Session& session) {
  check_assigned_names(session, session.environment.params, "--set", Syntax::Param, "param");
  check_assigned_names(session, session.environment.inputs, "--in", Syntax::Source, "source");
  check_assigned_names(session, session.environment.outputs, "--out", Syntax::Flow, "flow");
}

}  // namespace tenon::check
