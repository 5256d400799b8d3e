#pragma once

#include "check/frame.h"

namespace tenon::check {

/// A Number, Duration, String or Constant.
Expr check_literal(Frame& frame, const Node& node);
/// A Number after a minus sign, which is the only way to write the least int.
Expr check_negative_number(Frame& frame, const Node& minus);

}  // namespace tenon::check
