#pragma once

#include "base/code.h"

namespace tenon::codes {

inline constexpr Code out_of_memory{"SYSTEM0001", "out_of_memory"};
inline constexpr Code unexpected{"SYSTEM0002", "unexpected"};

}  // namespace tenon::codes
