#pragma once

#include <lua.hpp>
#include <optional>

#include "values/decimal.h"

/// Exact decimals as Lua values, with the same arithmetic as a script's.
namespace tenon::functions::lua {

struct Decimal {
  Int128 units = 0;
  int scale = 0;
};

/// Makes the type known to the state, and pushes the function `decimal`.
void open_decimal(lua_State* state);

void push_decimal(lua_State* state, Decimal value);
/// From a decimal, an integer, a float by its shortest form, or a string of digits.
std::optional<Decimal> to_decimal(lua_State* state, int place);

/// `tonumber`, `math.abs`, `math.floor` and `math.ceil`, for a decimal.
int decimal_to_number(lua_State* state);
int decimal_abs(lua_State* state);
int decimal_floor(lua_State* state);
int decimal_ceil(lua_State* state);

}  // namespace tenon::functions::lua
