#pragma once

#include <string>
#include <vector>

#include "plan/program.h"

namespace tenon::plan {

/// The plan of an optimized program for people: the given flows and all that they read, with a line for each step
/// that says how it runs. Expressions are shown as they are written, so the value of a param or variable appears
/// only as part of a path.
std::string print_plan(const Program& program, const std::vector<size_t>& flows);

}  // namespace tenon::plan
