#pragma once

#include "base/codes.h"

namespace tenon::codes {

inline constexpr Code no_exact_sql{"SQL0001", "no_exact_sql"};
inline constexpr Code beyond_engine{"SQL0002", "beyond_engine"};
inline constexpr Code engine_failed{"SQL0003", "engine_failed"};

}  // namespace tenon::codes
