#pragma once

#include <string_view>
#include <vector>

#include "plan/expression.h"

/// Expressions that the rewrites put together.
namespace tenon::plan {

Expr make_expression(ExprKind kind, Type type, Location at, Expr first);
Expr make_expression(ExprKind kind, Type type, Location at, Expr first, Expr second);
/// A `Variable`, `Global` or `Aggregate`.
Expr make_reference(ExprKind kind, uint32_t index, Type type, Location at);
Expr make_constant(Value value, Location at);
Expr make_call(functions::Binding binding, std::string_view name, Expr operand);

}  // namespace tenon::plan
