#pragma once

#include "base/code.h"

namespace tenon::codes {

inline constexpr Code lua_failed{"LUA0001", "lua_failed"};
inline constexpr Code lua_cap_passed{"LUA0002", "lua_cap_passed"};

}  // namespace tenon::codes
