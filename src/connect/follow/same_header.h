#pragma once

#include "plan/program.h"

namespace tenon::connect {

/// Throws if the target is a file that is there already, and starts with another header than its rows would have.
void refuse_other_header(const plan::Endpoint& target);

}  // namespace tenon::connect
