#pragma once

#include "base/code.h"

namespace tenon::codes {

inline constexpr Code invalid_definition{"IMPORT0001", "invalid_definition"};
inline constexpr Code not_carried_over{"IMPORT0002", "not_carried_over"};

}  // namespace tenon::codes
