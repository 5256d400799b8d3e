#pragma once

#include "run/execute.h"

namespace tenon::run {

/// Runs flows that never end, from their last checkpoint, until the session is interrupted. After a failure that may
/// pass, it waits and starts from the checkpoint again.
Result follow(const plan::Program& program, const std::vector<size_t>& flows, Session& session);

}  // namespace tenon::run
