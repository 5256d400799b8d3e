#include "check/operators.h"

#include <algorithm>
#include <array>
#include <utility>

#include "check/calls.h"
#include "check/coercions.h"
#include "check/expressions.h"
#include "check/literals.h"
#include "check/type_parts.h"
#include "plan/build.h"

namespace tenon::check {
namespace {

using syntax::Role;
using syntax::Variant;

std::string_view builtin_name(Variant variant) {
  static constexpr std::pair<Variant, std::string_view> names[] = {
      {Variant::Equal, "=="},       {Variant::NotEqual, "!="},    {Variant::Less, "<"},
      {Variant::LessOrEqual, "<="}, {Variant::Greater, ">"},      {Variant::GreaterOrEqual, ">="},
      {Variant::In, "in"},          {Variant::NotIn, "in"},       {Variant::Concatenate, "||"},
      {Variant::Add, "+"},          {Variant::Subtract, "-"},     {Variant::Multiply, "*"},
      {Variant::Divide, "/"},       {Variant::Remainder, "%"},    {Variant::Not, "not"},
      {Variant::Negate, "negate"},  {Variant::IsNull, "is null"}, {Variant::IsNotNull, "is null"},
  };
  return std::ranges::find(names, variant, &std::pair<Variant, std::string_view>::first)->second;
}

Expr check_logic(Frame& frame, const Node& node) {
  const bool is_and = node.variant == Variant::And;
  const std::string_view what = is_and ? "each side of `and`" : "each side of `or`";
  Expr left = check_condition(frame, *node.child(Role::Left), what);
  Expr right = check_condition(frame, *node.child(Role::Right), what);
  if (!is_sound(left.type) || !is_sound(right.type)) return {};
  return plan::make_expression(is_and ? ExprKind::And : ExprKind::Or, Kind::Bool, frame.at(node), std::move(left),
                               std::move(right));
}

Expr check_fallback(Frame& frame, const Node& node) {
  std::array sides{check_expression(frame, *node.child(Role::Left)), check_expression(frame, *node.child(Role::Right))};
  const Type type = unify(frame, sides, "the sides of `??`");
  if (!is_sound(type)) return {};
  return plan::make_expression(ExprKind::Coalesce, type, frame.at(node), std::move(sides[0]), std::move(sides[1]));
}

/// A test or an example may well mean to show that the result is null.
void warn_of_null_comparison(const Frame& frame, const Node& node) {
  if (node.variant != Variant::Equal && node.variant != Variant::NotEqual) return;
  if (std::ranges::count(node.children, Variant::Null, &Node::variant) == 0) return;
  if (node.enclosing(Syntax::Test) || node.enclosing(Syntax::Example)) return;
  frame.session.report({codes::compared_with_null, frame.at(node), "a comparison with null is always null, never true",
                        node.variant == Variant::Equal ? "write `is null`" : "write `is not null`", Severity::Warning});
}

Expr check_operator(Frame& frame, const Node& node) {
  warn_of_null_comparison(frame, node);
  std::vector<Expr> operands;
  for (const Node* operand : node.children) operands.push_back(check_expression(frame, *operand));
  Expr result = call_builtin(frame, builtin_name(node.variant), std::move(operands), frame.at(node));
  if (node.variant != Variant::NotIn && node.variant != Variant::IsNotNull) return result;
  return call_builtin(frame, "not", {std::move(result)}, frame.at(node));
}

}  // namespace

Expr check_binary(Frame& frame, const Node& node) {
  if (node.variant == Variant::And || node.variant == Variant::Or) return check_logic(frame, node);
  return node.variant == Variant::Fallback ? check_fallback(frame, node) : check_operator(frame, node);
}

Expr check_unary(Frame& frame, const Node& node) {
  const bool is_signed_number = node.variant == Variant::Negate && node.value()->kind == Syntax::Number;
  return is_signed_number ? check_negative_number(frame, node) : check_operator(frame, node);
}

}  // namespace tenon::check
