#pragma once

#include <string>

#include "run/session.h"

namespace tenon::run {

/// In Prometheus's text format.
std::string format_metrics(const plan::Program& program, const Pulse& pulse);

}  // namespace tenon::run
