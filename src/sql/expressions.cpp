#include "sql/expressions.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "sql/calls.h"
#include "sql/conversions.h"
#include "sql/functions.h"
#include "sql/literals.h"

namespace tenon::sql {
namespace {

using plan::Expr;
using plan::ExprKind;

constexpr std::string_view no_lists =
    "SQL has no lists, but for those that are written out and for `sum` and its like over a group";

/// With the hazards of all its parts.
Term translate_used(Composer& composer, const Expr& expression) {
  const std::function<void(Term&)> use = [&](Term& term) {
    term = composer.use(std::move(term));
    std::ranges::for_each(term.parts, use);
  };
  Term term = translate(composer, expression);
  use(term);
  return term;
}

Term choose(Composer& composer, const std::string& condition, const Term& a, const Term& b, const Type& type) {
  if (type.is(Kind::List)) composer.refuse("SQL cannot choose between lists");
  if (type.is(Kind::Null)) return literal(composer, Value::null(type));
  Term result = make_term(type, "");
  for (size_t i = 0; type.is(Kind::Record) && i < type.fields().size(); ++i) {
    result.parts.push_back(choose(composer, condition, a.parts[i], b.parts[i], type.fields()[i].type));
  }
  if (a.sql.empty() && b.sql.empty()) return result;
  const std::string otherwise = b.sql.empty() ? "TRUE" : b.sql;
  const bool continues = b.is_choice && otherwise.starts_with("CASE WHEN ") && otherwise.ends_with(" END");
  result.sql = fmt::format("CASE WHEN {} THEN {} {}", condition, a.sql.empty() ? "TRUE" : a.sql,
                           continues ? otherwise.substr(5) : fmt::format("ELSE {} END", otherwise));
  result.is_choice = true;
  result.digits = std::max(a.digits, b.digits);
  return result;
}

Term translate_if(Composer& composer, const Expr& choice) {
  std::string condition = translate_used(composer, choice.operands[0]).sql;
  const auto shared = [&] { return condition = composer.share(condition, "condition"); };
  if (choice.type.is(Kind::Record)) shared();
  const Term a = composer.when(shared, [&] { return translate_used(composer, choice.operands[1]); });
  const Term b = composer.when([&] { return composer.format("NOT coalesce($1, FALSE)", {shared()}); },
                               [&] { return translate_used(composer, choice.operands[2]); });
  return choose(composer, condition, a, b, choice.type);
}

Term translate_logic(Composer& composer, const Expr& logic) {
  const bool is_and = logic.kind == ExprKind::And;
  Term a = translate_used(composer, logic.operands[0]);
  const size_t bodies = composer.bodies_used;
  const auto is_open = [&] {
    if (a.never_null) return composer.format(is_and ? "$1" : "NOT $1", {a.sql});
    a.sql = composer.share(a.sql, "condition");
    return composer.format(is_and ? "coalesce($1, TRUE)" : "NOT coalesce($1, FALSE)", {a.sql});
  };
  Term b = composer.when(is_open, [&] { return translate_used(composer, logic.operands[1]); });
  if (composer.bodies_used != bodies) b.sql = composer.format("CASE WHEN $1 THEN $2 END", {is_open(), b.sql});
  const bool continues = logic.operands[0].kind == logic.kind;
  Term result = make_term(Kind::Bool, fmt::format("{} {} {}", continues ? a.sql : bracketed(a.sql),
                                                  is_and ? "AND" : "OR", bracketed(b.sql)));
  result.never_null = a.never_null && b.never_null;
  return result;
}

Term translate_fallback(Composer& composer, const Expr& fallback) {
  Term a = translate_used(composer, fallback.operands[0]);
  const auto is_null = [&] {
    a.sql = composer.share(a.sql);
    return call_builtin(composer, "is null", {a}, Kind::Bool).sql;
  };
  const Term b = composer.when(is_null, [&] { return translate_used(composer, fallback.operands[1]); });
  if (fallback.type.is_nested()) return choose(composer, is_null(), b, a, fallback.type);
  Term result = make_term(fallback.type, composer.format("coalesce($1, $2)", {a.sql, b.sql}));
  result.digits = std::max(a.digits, b.digits);
  return result;
}

Term translate_try(Composer& composer, const Expr& attempt) {
  const size_t first = composer.hazards.size();
  const size_t bodies = composer.bodies_used;
  const Term value = translate_used(composer, attempt.operands[0]);
  if (composer.bodies_used != bodies) composer.refuse("`try` cannot catch an error of an `sql` body");
  std::vector<std::string> conditions;
  for (const Hazard& hazard : composer.take_catchable(first)) conditions.push_back(bracketed(hazard.condition));
  if (conditions.empty()) return value;
  const std::string fails = composer.share(fmt::format("{}", fmt::join(conditions, " OR ")), "fails");
  return choose(composer, fails, literal(composer, Value::null(attempt.type)), value, attempt.type);
}

Term translate_call(Composer& composer, const Expr& call) {
  if (call.name.empty()) return coerce(composer, translate(composer, call.operands[0]), call.type);
  if (call.name == fault_of) {
    const size_t first = composer.hazards.size();
    translate(composer, call.operands[0]);
    return make_term(Kind::Text, composer.message_of(composer.take_catchable(first)));
  }
  if (call.name == "index") composer.refuse(std::string(no_lists));
  if (call.name == "lua") composer.refuse("Lua runs only in Tenon: give the function an `sql` body too");
  const functions::Builtin* builtin = functions::find_builtin(call.name);
  if (!builtin) composer.refuse(fmt::format("`{}` has no value here", call.name));
  std::vector<Term> operands;
  for (const Expr& operand : call.operands) {
    const size_t place = operands.size();
    const size_t parameter = place < call.parameters.size() ? call.parameters[place] : place;
    operands.push_back(translate(composer, operand));
    operands.back().parameter = parameter > place ? builtin->parameters[parameter].name : "";
  }
  if (builtin->group == "Lists" && call.binding->make_accumulator && call.name != "first" && call.name != "last") {
    composer.refuse(std::string(no_lists));
  }
  return call_builtin(composer, call.name, std::move(operands), call.type);
}

Term translate_global(Composer& composer, const Expr& reference) {
  const plan::Global& global = composer.program.globals[reference.index];
  const size_t first = composer.hazards.size();
  const size_t varying = composer.varying_values;
  Slots outer = std::exchange(composer.slots, {});
  const Term value = translate(composer, global.value);
  composer.slots = std::move(outer);
  if (composer.hazards.size() > first || composer.varying_values > varying)
    composer.refuse("a top-level `let` is worked out once, by Tenon");
  return value;
}

Term translate_kind(Composer& composer, const Expr& expression) {
  switch (expression.kind) {
    case ExprKind::Constant:
      if (expression.constant.empty()) composer.refuse("it has no value here");
      return literal(composer, Value(expression.type, expression.constant.column(), 0));
    case ExprKind::Variable:
    case ExprKind::Aggregate: {
      const auto found = composer.slots.find(expression.index);
      if (found == composer.slots.end())
        composer.refuse(std::string(expression.type.is(Kind::List) ? no_lists : "`origin` is known only to Tenon"));
      return expression.kind == ExprKind::Aggregate ? composer.use(found->second) : found->second;
    }
    case ExprKind::Global:
      return translate_global(composer, expression);
    case ExprKind::Field: {
      const Term owner = composer.use(translate(composer, expression.operands[0]));
      if (owner.kind() != Kind::Record) composer.refuse(std::string(no_lists));
      return owner.parts[expression.index];
    }
    case ExprKind::Record:
    case ExprKind::List: {
      Term whole{.type = expression.type, .never_null = true};
      for (const Expr& operand : expression.operands) whole.parts.push_back(translate(composer, operand));
      return whole;
    }
    case ExprKind::Call:
      return translate_call(composer, expression);
    case ExprKind::Apply: {
      std::vector<Term> arguments;
      for (const Expr& operand : expression.operands) arguments.push_back(translate(composer, operand));
      return call_function(composer, *expression.function, std::move(arguments), expression.type);
    }
    case ExprKind::Let:
      composer.slots[expression.index] = name_value(composer, translate(composer, expression.operands[0]), "value");
      return translate(composer, expression.operands[1]);
    case ExprKind::If:
      return translate_if(composer, expression);
    case ExprKind::And:
    case ExprKind::Or:
      return translate_logic(composer, expression);
    case ExprKind::Coalesce:
      return translate_fallback(composer, expression);
    case ExprKind::Try:
      return translate_try(composer, expression);
    default:
      composer.refuse(std::string(no_lists));
  }
}

}  // namespace

Term translate(Composer& composer, const Expr& expression) {
  constexpr size_t most_expressions = 50'000;
  const Location outer = std::exchange(composer.at, expression.at.file ? expression.at : composer.at);
  // Functions that call each other twice over are small in a plan, and not when written out.
  if (++composer.expressions_seen > most_expressions) composer.refuse("its SQL would be too long");
  Term term = translate_kind(composer, expression);
  composer.at = outer;
  return term;
}

std::string translate_condition(Composer& composer, const Expr& condition) {
  composer.in_condition = true;
  const Term term = translate_used(composer, condition);
  composer.in_condition = false;
  return term.kind() == Kind::Null ? "FALSE" : term.sql;
}

Term name_value(Composer& composer, Term value, std::string_view name) {
  if (!value.constant.empty() || !value.stored.empty() || !value.refusal.empty()) return value;
  value.sql = composer.share(value.sql, name);
  for (size_t i = 0; i < value.parts.size(); ++i) {
    value.parts[i] = name_value(composer, std::move(value.parts[i]),
                                value.kind() == Kind::Record ? value.type.fields()[i].name : name);
  }
  return value;
}

}  // namespace tenon::sql
