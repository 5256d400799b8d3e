#pragma once

#include <lua.hpp>

namespace tenon::functions::lua {

/// Pushes a table of the globals that a body sees. Nothing in it can be changed by a body, reaches outside the state,
/// or runs for long without being charged to the `Sandbox`.
void open_library(lua_State* state);

/// `null`, which stands for a null item of a list, where `nil` would leave a hole.
inline void push_null(lua_State* state) { lua_pushlightuserdata(state, nullptr); }

}  // namespace tenon::functions::lua
