#pragma once

#include "check/steps.h"

namespace tenon::check {

Action check_extract(Chain& chain, const Node& step);

/// Finds the `window(…)` among a group's keys, if there is one.
void find_window(Frame& frame, plan::Group& group);

}  // namespace tenon::check
