#pragma once

#include <set>
#include <span>

#include "plan/program.h"

namespace tenon::plan {

/// Some flows with all that they read, directly or not.
struct Reach {
  std::set<size_t> sources;
  std::set<size_t> globals;
  std::set<size_t> flows;
};
Reach find_reach(const Program& program, std::span<const size_t> flows);

}  // namespace tenon::plan
