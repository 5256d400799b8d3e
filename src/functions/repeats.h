#pragma once

#include "functions/kernel.h"

namespace tenon::functions {

/// Runs the kernel once for each stretch of rows that share one list as their first argument, where the other arguments
/// are constant. Otherwise `sum(all)` in a query over `all` would take quadratic time and memory.
Kernel once_for_each_list(Kernel kernel);

}  // namespace tenon::functions
