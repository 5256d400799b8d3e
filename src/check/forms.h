#pragma once

#include <string_view>

#include "check/frame.h"

namespace tenon::check {

/// Checks a call that is more than a function of its arguments' values, such as `try` or `row_number`.
using Form = Expr (*)(Frame& frame, const Node& call);

/// Null if the name is not a special form's.
Form find_form(std::string_view name);

}  // namespace tenon::check
