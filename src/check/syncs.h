#pragma once

#include "check/frame.h"

namespace tenon::check {

/// Lowers a Sync node to a flow that has a `sync`, and no `rejects` yet. With `Environment::targets_only`, the flow has
/// nothing but its name and its `into`.
plan::Flow check_sync(Frame& frame, const Node& node);

}  // namespace tenon::check
