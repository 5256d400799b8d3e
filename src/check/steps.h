#pragma once

#include "check/queries.h"

namespace tenon::check {

using Action = decltype(plan::Step::action);
/// Checks one step, and changes the frame's names to those that the next step sees.
using StepChecker = Action (*)(Chain& chain, const Node& step);

/// Null for `map` and for what is no step.
StepChecker find_step_checker(Syntax kind);

}  // namespace tenon::check
