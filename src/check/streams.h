#pragma once

#include "check/session.h"

namespace tenon::check {

/// Reports whatever would wait for the end of a source that never ends.
void check_streams(Session& session);

}  // namespace tenon::check
