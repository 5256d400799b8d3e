#pragma once

#include <functional>
#include <string>
#include <vector>

#include "plan/program.h"

namespace tenon::plan {

/// Where a step runs, if there is something to say.
struct Whereabouts {
  std::string text;
  bool is_in_tenon = true;
};
/// After a flow's steps come its `map` and its `into`.
using Locate = std::function<Whereabouts(size_t flow, size_t step)>;

/// The plan of an optimized program for people: the given flows and all that they read, with a line for each step
/// that says how it runs. Expressions are shown as they are written, so the value of a param or variable appears
/// only as part of a path.
std::string print_plan(const Program& program, const std::vector<size_t>& flows, const Locate& locate);

}  // namespace tenon::plan
