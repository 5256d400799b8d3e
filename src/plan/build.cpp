#include "plan/build.h"

namespace tenon::plan {

Expr make_expression(ExprKind kind, Type type, Location at, Expr first) {
  Expr expression{.kind = kind, .type = std::move(type), .at = at};
  expression.operands.push_back(std::move(first));
  return expression;
}

Expr make_expression(ExprKind kind, Type type, Location at, Expr first, Expr second) {
  Expr expression = make_expression(kind, std::move(type), at, std::move(first));
  expression.operands.push_back(std::move(second));
  return expression;
}

Expr make_reference(ExprKind kind, uint32_t index, Type type, Location at) {
  return {.kind = kind, .type = std::move(type), .at = at, .index = index};
}

Expr make_constant(Value value, Location at) { return {.type = value.type(), .at = at, .constant = std::move(value)}; }

Expr make_call(functions::Binding binding, std::string_view name, Expr operand) {
  const Location at = operand.at;
  Expr call = make_expression(ExprKind::Call, binding.result, at, std::move(operand));
  call.name = name;
  call.parameters = {0};
  call.binding = std::make_shared<const functions::Binding>(std::move(binding));
  return call;
}

}  // namespace tenon::plan
