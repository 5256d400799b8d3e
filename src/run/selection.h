#pragma once

#include <span>
#include <string>
#include <vector>

#include "plan/reach.h"

/// Which parts of a program take part in a run.
namespace tenon::run {

/// Throws a usage error if there is none.
size_t find_flow(const plan::Program& program, const std::string& name);

/// The named flows, or with no name all that have an `into`, in the order declared. Throws a usage error for a name
/// that is unknown or has no `into`, and if there is nothing to run.
std::vector<size_t> choose_flows(const plan::Program& program, std::span<const std::string> names);

using plan::find_reach;
using plan::Reach;

/// Whether both paths name one regular file, which need not exist yet.
bool is_same_file(const std::string& path, const std::string& other);

}  // namespace tenon::run
