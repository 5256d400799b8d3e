#pragma once

#include "check/frame.h"

namespace tenon::check {

/// A type as it is written, with its `!` and options.
Type check_type(Frame& frame, const Node& node);
Type check_alias(Session& session, const project::Definition& alias, Location use);

}  // namespace tenon::check
