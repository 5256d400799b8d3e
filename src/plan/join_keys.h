#pragma once

#include "plan/expression.h"

namespace tenon::plan {

/// Moves each equality between the joined item and what came before it from the condition to the keys.
void extract_keys(Join& join);

}  // namespace tenon::plan
