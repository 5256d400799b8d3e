#pragma once

#include <vector>

#include "run/execute.h"

/// A run as the terminal shows it.
namespace tenon::cli {

/// Runs the flows with a progress bar, and stops cleanly on a signal.
run::Result perform(const plan::Program& program, const std::vector<size_t>& flows, run::Session& session);

/// Prints the summary, or the failure and what became of the targets. After a signal it does not return.
ExitStatus conclude(const plan::Program& program, const run::Result& result);

}  // namespace tenon::cli
