#pragma once

#include <functional>
#include <string_view>

#include "check/frame.h"

namespace tenon::check {

Expr check_expression(Frame& frame, const Node& node);
/// A bool. `what` names it in a message: "the condition of `where`".
Expr check_condition(Frame& frame, const Node& node, std::string_view what);

/// Works `value` out once. `body` gets an expression for it that may be copied.
Expr with_value(Frame& frame, Expr value, const std::function<Expr(const Expr&)>& body);
Expr make_if(Expr condition, Expr then, Expr otherwise, Location at);

}  // namespace tenon::check
