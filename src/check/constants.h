#pragma once

#include <string>
#include <string_view>

#include "check/frame.h"

/// Values that are known before the run.
namespace tenon::check {

/// Works out a call, or a list, whose operands are constants. Anything else is given back as it is.
Expr fold(Frame& frame, Expr expression);

/// Whether it reads no row: nothing but constants, params and top-level `let`s that do the same.
bool is_known_before_run(const Session& session, const Expr& expression);

/// The value of an expression that must be known before the run; `what` names it in the message. Empty after a
/// mistake, and if it needs a param or variable that has no value yet.
Value constant_value(Frame& frame, Expr expression, std::string_view what);
/// The same for text, which may not be null.
std::optional<std::string> constant_text(Frame& frame, const Node& node, std::string_view what);

/// Stands for a value that cannot be had, and fails the run that asks for it.
Expr make_missing(Type type, Location at, Failure why);

}  // namespace tenon::check
