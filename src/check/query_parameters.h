#pragma once

#include "check/frame.h"

namespace tenon::check {

/// Replaces each `$name` in a query's text by placeholders, and lists the param's values in the endpoint. False after a
/// mistake, and while a param has no value.
bool bind_parameters(Frame& frame, const Node& text, plan::Endpoint& query);

/// What `$name` stands for in the text of a query or filter. It is empty after a mistake, and while it has no value.
Value value_of_param(Frame& frame, const Node& text, std::string_view name);

}  // namespace tenon::check
