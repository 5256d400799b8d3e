#pragma once

#include <string>

#include "run/execute.h"

namespace tenon::run {

/// The JSON that `--report` writes. For a script that did not check, the program and the result's flows are empty.
std::string format_report(const plan::Program& program, const Result& result, double seconds);

}  // namespace tenon::run
