#include "check/forms.h"

#include <fmt/format.h>

#include "check/arguments.h"
#include "check/calls.h"
#include "check/coercions.h"
#include "check/expressions.h"
#include "check/records.h"
#include "check/settings.h"
#include "check/sync_rules.h"
#include "check/type_parts.h"
#include "plan/build.h"

namespace tenon::check {
namespace {

constexpr size_t any_number = SIZE_MAX;
/// Each case is a level of the plan.
constexpr size_t most_cases = 1000;

Expr check_try(Frame& frame, const Node& call) {
  if (!has_plain_arguments(call, 1, 1)) return wrong_form(frame, call);
  ++frame.enclosing_tries;
  Expr value = check_expression(frame, *call.children[0]->value());
  --frame.enclosing_tries;
  const Type type = value.type;
  return plan::make_expression(ExprKind::Try, type, frame.at(call), std::move(value));
}

Expr matches_case(Frame& frame, const Expr& subject, Expr value) {
  const Location at = value.at;
  const bool never_null = !value.constant.empty() && !value.constant.is_null();
  Expr comparison = call_builtin(frame, never_null ? "==" : "differs", {subject, std::move(value)}, at);
  return never_null ? comparison : call_builtin(frame, "not", {std::move(comparison)}, at);
}

Expr check_switch(Frame& frame, const Node& call) {
  if (!has_plain_arguments(call, 3, any_number)) return wrong_form(frame, call);
  if (call.children.size() > 2 * most_cases + 2) {
    return frame.name_error(codes::too_large, call, "`switch` takes at most 1,000 cases",
                            "keep the pairs in a file, and use `lookup`");
  }
  std::vector<Expr> values = check_arguments(frame, call);
  const Location at = frame.at(call);
  if (values.size() % 2 == 1) values.push_back(plan::make_constant(Value::null(Kind::Null), at));
  return with_value(frame, std::move(values[0]), [&](const Expr& subject) -> Expr {
    std::vector<Expr> conditions;
    std::vector<Expr> results;
    for (size_t i = 1; i + 1 < values.size(); i += 2) {
      conditions.push_back(matches_case(frame, subject, std::move(values[i])));
      results.push_back(std::move(values[i + 1]));
    }
    results.push_back(std::move(values.back()));
    if (!is_sound(unify(frame, results, "the results of `switch`"))) return {};
    Expr chain = std::move(results.back());
    for (size_t i = conditions.size(); i-- > 0;) {
      if (!is_sound(conditions[i].type)) return {};
      chain = make_if(std::move(conditions[i]), std::move(results[i]), std::move(chain), at);
    }
    return chain;
  });
}

Expr check_union(Frame& frame, const Node& call) {
  if (!has_plain_arguments(call, 1, any_number)) return wrong_form(frame, call);
  Expr all{.kind = ExprKind::Union, .at = frame.at(call), .operands = check_arguments(frame, call)};
  for (Expr& input : all.operands) {
    if (input.type.is(Kind::List) || !is_sound(input.type)) continue;
    input = frame.error(codes::wrong_type, input.at,
                        fmt::format("`union` takes sources, flows and lists, but this is {}", describe(input.type)));
  }
  all.type = unify(frame, all.operands, "the inputs of `union`", Records::AllFields);
  return all;
}

Expr check_origin(Frame& frame, const Node& call) {
  if (!has_plain_arguments(call, 1, 1)) return wrong_form(frame, call);
  const Node& argument = *call.children[0]->value();
  if (check_expression(frame, argument).type.is(Kind::Invalid)) return {};
  const Name* name = argument.kind == Syntax::Name ? frame.find(argument.name) : nullptr;
  if (!name || !name->is_item) {
    return frame.error(codes::misplaced, argument, "`origin` takes the name of one row, bound by `from` or a join",
                       "before a `group`, keep it with `let place = origin(row)`");
  }
  const auto [entry, is_new] = frame.origins.try_emplace(name->slot);
  if (is_new) entry->second = frame.new_slot();
  const Location at = frame.at(call);
  const Expr origin = plan::make_reference(ExprKind::Variable, entry->second, plan::origin_type(), at);
  std::vector<std::pair<std::string, Expr>> members;
  for (const char* field : {"file", "line"}) {
    members.emplace_back(field, make_field(frame, origin, *origin.type.find_field(field), at));
  }
  return make_record(std::move(members), at);
}

/// The value as `sum` adds it up.
Expr as_summand(Frame& frame, Expr value) {
  if (!is_sound(value.type)) return value;
  const functions::Argument items{0, Type::list(value.type)};
  const functions::Bound sum = functions::find_builtin("sum")->bind({&items, 1});
  if (sum) return coerce(frame, std::move(value), sum->result, "this argument");
  return frame.error(codes::wrong_type, value.at,
                     fmt::format("`running_sum` takes a number, but this is {}", describe(value.type)));
}

template <plan::Running::Kind kind>
Expr check_running(Frame& frame, const Node& call) {
  const size_t count = kind == plan::Running::Kind::RowNumber ? 0 : 1;
  if (!has_plain_arguments(call, count, count)) return wrong_form(frame, call);
  if (frame.place == Place::Shared && !call.enclosing(Syntax::Example)) {
    return frame.name_error(codes::misplaced, call, fmt::format("`{}` may not stand in a function", call.name),
                            "call it in the flow, and pass the result as an argument");
  }
  if (!frame.running) {
    return frame.name_error(codes::misplaced, call, fmt::format("there are no rows here for `{}` to see", call.name),
                            "use it in a step after `from`, such as `let`, `where` or `map`");
  }
  plan::Running::Entry entry{kind, frame.at(call)};
  if (count == 1) entry.value = check_expression(frame, *call.children[0]->value());
  if (kind == plan::Running::Kind::Sum) entry.value = as_summand(frame, std::move(*entry.value));
  entry.slot = frame.new_slot();
  Expr result = plan::make_reference(ExprKind::Variable, entry.slot, count ? entry.value->type : Kind::Int, entry.at);
  frame.running->entries.push_back(std::move(entry));
  return result;
}

}  // namespace

Form find_form(std::string_view name) {
  using enum plan::Running::Kind;
  static const std::map<std::string_view, Form> forms = {
      {"changed", check_changed},
      {"dn_of", check_dn_of},
      {"env", check_env},
      {"last_seen", check_running<LastSeen>},
      {"origin", check_origin},
      {"previous", check_running<Previous>},
      {"rename", check_rename},
      {"row_number", check_running<RowNumber>},
      {"running_sum", check_running<Sum>},
      {"switch", check_switch},
      {"try", check_try},
      {"union", check_union},
      {"unique", check_unique},
      {"without", check_without},
  };
  const auto found = forms.find(name);
  return found == forms.end() ? nullptr : found->second;
}

}  // namespace tenon::check
