#pragma once

#include "base/code.h"

namespace tenon::codes {

inline constexpr Code test_failed{"TEST0001", "test_failed"};

}  // namespace tenon::codes
