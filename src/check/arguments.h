#pragma once

#include <optional>
#include <span>
#include <vector>

#include "check/frame.h"
#include "functions/builtin.h"

namespace tenon::check {

/// For each of the call's arguments, the place of its parameter; nothing after reporting a mistake. `signature` gives
/// the hint.
std::optional<std::vector<size_t>> match_arguments(const Frame& frame, const Node& call,
                                                   std::span<const functions::Parameter> parameters,
                                                   const std::function<std::string()>& signature);

/// The value of each argument, in the order written.
std::vector<Expr> check_arguments(Frame& frame, const Node& call);

/// Whether the call of a special form has from `least` to `most` arguments, all by position.
bool has_plain_arguments(const Node& call, size_t least, size_t most);
/// Reports that the call of a special form does not have the arguments that it takes.
Expr wrong_form(Frame& frame, const Node& call);

}  // namespace tenon::check
