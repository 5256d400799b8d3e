#pragma once

#include <string_view>
#include <vector>

#include "check/frame.h"

namespace tenon::check {

/// A call of a user's function, a special form or a built-in, looked for in that order.
Expr check_call(Frame& frame, const Node& call);

/// Calls a built-in or an operator with an operand for each of its first parameters.
Expr call_builtin(Frame& frame, std::string_view name, std::vector<Expr> operands, Location at);

}  // namespace tenon::check
