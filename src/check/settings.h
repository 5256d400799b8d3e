#pragma once

#include "check/frame.h"

/// The values that a run is given: params and environment variables.
namespace tenon::check {

/// A constant, or a `make_missing` if the param has no value.
Expr check_param(Session& session, const Node& param);
/// Reports a value that is missing, if this is a run that needs it.
void require_setting(const Frame& frame, const Node& param, const Expr& value, Location use);

Expr check_env(Frame& frame, const Node& call);

/// Reports the names in `--set`, `--in` and `--out` that the script lacks.
void check_assignments(Session& session);

}  // namespace tenon::check
