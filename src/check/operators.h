#pragma once

#include "check/frame.h"

namespace tenon::check {

Expr check_binary(Frame& frame, const Node& node);
Expr check_unary(Frame& frame, const Node& node);

}  // namespace tenon::check
