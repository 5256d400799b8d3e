#pragma once

#include "check/frame.h"

namespace tenon::check {

/// Checks the products, `$name`s and calls in a function's `sql` bodies. The frame holds its parameters.
std::vector<plan::SqlBody> check_sql_bodies(const Frame& frame, const Node& function);

}  // namespace tenon::check
