#include "check/calls.h"

#include <fmt/format.h>
#include <algorithm>
#include <numeric>

#include "base/suggest.h"
#include "check/arguments.h"
#include "check/coercions.h"
#include "check/constants.h"
#include "check/forms.h"
#include "check/type_parts.h"
#include "check/user_functions.h"
#include "plan/build.h"
#include "syntax/token.h"

namespace tenon::check {
namespace {

/// The built-ins that hand records on without reading their fields.
bool only_moves_records(std::string_view name) {
  return name == "first" || name == "last" || name == "nth" || name == "reverse" || name == "flatten" ||
         name == "numbered";
}

/// An argument that decides the result's type, as `places` does, may come from a function or a param with no value.
functions::Bound bind_with_settings(Frame& frame, const functions::Builtin& builtin, Expr& call,
                                    std::vector<functions::Argument>& arguments) {
  const functions::Bound bound = builtin.bind(arguments);
  if (bound || !bound.error().argument) return bound;
  const size_t place = *bound.error().argument;
  Expr& operand = call.operands[place];
  if (!arguments[place].constant.empty() || !operand.type.is(Kind::Int) ||
      !is_known_before_run(frame.session, operand)) {
    return bound;
  }
  const Value value = constant_value(frame, operand, "this argument");
  if (!value.empty()) operand = plan::make_constant(value, operand.at);
  arguments[place].constant = value.empty() ? Value::of_int(1) : value;
  return bind_with_settings(frame, builtin, call, arguments);
}

/// `call` has its operands, in the order of their parameters.
Expr bind(Frame& frame, const functions::Builtin& builtin, Expr call) {
  std::vector<functions::Argument> arguments;
  for (const Expr& operand : call.operands) {
    if (!is_sound(operand.type)) return {};
    arguments.push_back({call.parameters[arguments.size()], operand.type, operand.constant});
  }
  functions::Bound bound = bind_with_settings(frame, builtin, call, arguments);
  if (!bound || !(bound->reads_outline_only || only_moves_records(builtin.name))) {
    for (const Expr& operand : call.operands) use_whole(frame, operand);
  }
  if (!bound) {
    functions::BindError& error = bound.error();
    const bool wants_list = error.argument && !arguments[*error.argument].type.is(Kind::List) &&
                            builtin.parameters[arguments[*error.argument].parameter].type.starts_with('[');
    if (wants_list && error.hint.empty() && builtin.group == "Lists") {
      error.hint = "after `group by` or `group all`, each earlier name is the list of its values";
    }
    return frame.error(codes::wrong_type, error.argument ? call.operands[*error.argument].at : call.at, error.message,
                       error.hint);
  }
  for (size_t i = 0; i < call.operands.size(); ++i) {
    call.operands[i] = coerce(frame, std::move(call.operands[i]), bound->arguments[i], "this argument");
    if (!is_sound(call.operands[i].type)) return {};
  }
  call.kind = ExprKind::Call;
  call.type = bound->result;
  call.name = builtin.name;
  call.binding = std::make_shared<const functions::Binding>(std::move(*bound));
  return fold(frame, std::move(call));
}

Expr check_builtin_call(Frame& frame, const Node& node, const functions::Builtin& builtin) {
  std::vector<Expr> values = check_arguments(frame, node);
  const auto places = match_arguments(frame, node, builtin.parameters, [&] { return functions::signature(builtin); });
  if (!places) return {};
  Expr call{.at = frame.at(node)};
  for (size_t place = 0; place < builtin.parameters.size(); ++place) {
    for (size_t i = 0; i < values.size(); ++i) {
      if ((*places)[i] != place) continue;
      call.operands.push_back(std::move(values[i]));
      call.parameters.push_back(place);
    }
  }
  return bind(frame, builtin, std::move(call));
}

/// What people bring from SQL and other languages.
std::string hint_for_foreign_name(std::string_view name) {
  static const std::map<std::string_view, std::string_view> ours = {
      {"coalesce", "a ?? b"}, {"format", "text(value, format: …)"},
      {"ifnull", "a ?? b"},   {"nvl", "a ?? b"},
      {"len", "length"},      {"substr", "substring"},
      {"lpad", "pad_left"},   {"rpad", "pad_right"},
      {"string", "text"},     {"str", "text"},
      {"to_date", "date"},    {"to_char", "format_time"},
      {"string_agg", "join"}, {"lag", "previous"},
      {"mod", "a % b"},       {"size", "count"},
      {"initcap", "title"},   {"regexp_replace", "regex_replace"},
  };
  const auto found = ours.find(name);
  return found == ours.end() ? "" : fmt::format("did you mean `{}`?", found->second);
}

Expr unknown_function(const Frame& frame, const Node& call) {
  std::string hint = hint_for_foreign_name(call.name);
  std::vector<std::string> candidates;
  for (const project::Definition& definition : frame.scope.visible(Syntax::Function)) {
    candidates.push_back(frame.scope.spelling(definition));
    if (definition.node->name == call.name) hint = fmt::format("did you mean `{}`?", candidates.back());
  }
  for (const functions::Builtin& builtin : functions::all_builtins()) {
    if (syntax::is_name(builtin.name)) candidates.emplace_back(builtin.name);
  }
  return frame.name_error(codes::unknown_function, call, fmt::format("there is no function `{}`", call.name),
                          hint.empty() ? did_you_mean(call.name, candidates) : hint);
}

}  // namespace

Expr check_call(Frame& frame, const Node& call) {
  const project::Resolution resolution = frame.scope.resolve(call);
  if (resolution.problem) {
    frame.session.report(*resolution.problem);
  } else if (resolution.definition) {
    return check_user_call(frame, call, resolution.definition);
  } else if (const Form form = find_form(call.name)) {
    return form(frame, call);
  } else if (const functions::Builtin* builtin = functions::find_builtin(call.name); builtin && builtin->bind) {
    return check_builtin_call(frame, call, *builtin);
  } else {
    unknown_function(frame, call);
  }
  check_arguments(frame, call);
  return {};
}

Expr call_builtin(Frame& frame, std::string_view name, std::vector<Expr> operands, Location at) {
  Expr call{.at = at, .operands = std::move(operands)};
  call.parameters.resize(call.operands.size());
  std::iota(call.parameters.begin(), call.parameters.end(), 0);
  return bind(frame, *functions::find_builtin(name), std::move(call));
}

}  // namespace tenon::check
