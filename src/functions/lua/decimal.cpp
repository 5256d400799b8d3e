#include "functions/lua/decimal.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <string_view>

#include "functions/exact.h"
#include "values/print.h"

namespace tenon::functions::lua {
namespace {

/// Its address is the registry's key for the metatable.
constexpr char metatable_key = 0;

std::optional<Decimal> parse(std::string_view text) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative || text.starts_with('+'));
  const size_t point = text.find('.');
  const size_t scale = point == text.npos ? 0 : text.size() - point - 1;
  if (text.empty() || text == "." || scale > max_precision) return std::nullopt;
  Int128 units = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (at == point) continue;
    if (!is_digit(text[at]) || !fits_precision(units, max_precision - 1)) return std::nullopt;
    units = units * 10 + (text[at] - '0');
  }
  return Decimal{negative ? -units : units, static_cast<int>(scale)};
}

Decimal check_decimal(lua_State* state, int place) {
  const auto value = to_decimal(state, place);
  if (!value) {
    const bool scalar = lua_isstring(state, place);
    luaL_error(state, "%s cannot be used as a decimal",
               scalar ? lua_pushfstring(state, "'%s'", lua_tostring(state, place)) : luaL_typename(state, place));
  }
  return *value;
}

int give(lua_State* state, bool fits, Decimal result) {
  if (!fits || result.scale > max_precision) luaL_error(state, "the result overflows the 38 digits of a decimal");
  push_decimal(state, result);
  return 1;
}

template <int Sign>
int add(lua_State* state) {
  const Decimal a = check_decimal(state, 1);
  const Decimal b = check_decimal(state, 2);
  Decimal sum{.scale = std::max(a.scale, b.scale)};
  const bool fits = add_decimals(a.units, a.scale, Sign * b.units, b.scale, sum.units);
  return give(state, fits, sum);
}

int multiply(lua_State* state) {
  const Decimal a = check_decimal(state, 1);
  const Decimal b = check_decimal(state, 2);
  Decimal product{.scale = a.scale + b.scale};
  const bool fits = multiply_decimals(a.units, b.units, product.units);
  return give(state, fits, product);
}

Decimal check_divisor(lua_State* state) {
  const Decimal divisor = check_decimal(state, 2);
  if (divisor.units == 0) luaL_error(state, "division by zero");
  return divisor;
}

/// `/`, or with `Rounding::Floor`, `//`.
template <Rounding Mode>
int divide(lua_State* state) {
  const Decimal a = check_decimal(state, 1);
  const Decimal b = check_divisor(state);
  Decimal quotient{.scale = Mode == Rounding::Floor ? 0 : std::max(a.scale, least_quotient_scale)};
  const bool fits = divide_decimals(a.units, b.units, quotient.scale - a.scale + b.scale, Mode, quotient.units);
  return give(state, fits, quotient);
}

/// As for Lua's numbers, the result has the sign of the divisor.
int modulo(lua_State* state) {
  const Decimal a = check_decimal(state, 1);
  const Decimal b = check_divisor(state);
  Decimal rest{decimal_remainder(a.units, a.scale, b.units, b.scale), std::max(a.scale, b.scale)};
  const bool fits = rest.units == 0 || (rest.units < 0) == (b.units < 0) ||
                    add_decimals(rest.units, rest.scale, b.units, b.scale, rest.units);
  return give(state, fits, rest);
}

int negate(lua_State* state) {
  const Decimal x = check_decimal(state, 1);
  return give(state, true, {-x.units, x.scale});
}

template <bool Less, bool Equal>
int compare(lua_State* state) {
  const Decimal a = check_decimal(state, 1);
  const Decimal b = check_decimal(state, 2);
  const int order = compare_decimals(a.units, a.scale, b.units, b.scale);
  lua_pushboolean(state, (Less && order < 0) || (Equal && order == 0));
  return 1;
}

template <Rounding Mode>
int round_to_places(lua_State* state) {
  const Decimal x = check_decimal(state, 1);
  const lua_Integer places = luaL_optinteger(state, 2, 0);
  luaL_argcheck(state, places >= 0 && places <= max_precision, 2, "must be from 0 to 38");
  Decimal rounded{.scale = static_cast<int>(places)};
  const bool fits = rescale(x.units, x.scale, rounded.scale, Mode, rounded.units);
  return give(state, fits, rounded);
}

/// A Lua integer, where one can hold the result.
template <Rounding Mode>
int round_to_integer(lua_State* state) {
  const Decimal x = check_decimal(state, 1);
  Decimal whole;
  rescale(x.units, x.scale, 0, Mode, whole.units);
  if (!fits_64_bits(whole.units)) return give(state, true, whole);
  lua_pushinteger(state, static_cast<lua_Integer>(whole.units));
  return 1;
}

int to_string(lua_State* state) {
  const Decimal x = check_decimal(state, 1);
  char text[most_printed_bytes + padding];
  lua_pushlstring(state, text, print_decimal(text, x.units, x.scale) - text);
  return 1;
}

int concatenate(lua_State* state) {
  for (const int place : {1, 2}) {
    if (lua_type(state, place) != LUA_TUSERDATA) continue;
    luaL_tolstring(state, place, nullptr);
    lua_replace(state, place);
  }
  lua_concat(state, 2);
  return 1;
}

int make_decimal(lua_State* state) { return give(state, true, check_decimal(state, 1)); }

}  // namespace

void open_decimal(lua_State* state) {
  constexpr luaL_Reg operators[] = {{"__add", add<1>},
                                    {"__sub", add<-1>},
                                    {"__mul", multiply},
                                    {"__div", divide<Rounding::HalfAway>},
                                    {"__idiv", divide<Rounding::Floor>},
                                    {"__mod", modulo},
                                    {"__unm", negate},
                                    {"__eq", compare<false, true>},
                                    {"__lt", compare<true, false>},
                                    {"__le", compare<true, true>},
                                    {"__concat", concatenate},
                                    {"__tostring", to_string},
                                    {}};
  constexpr luaL_Reg methods[] = {{"round", round_to_places<Rounding::HalfAway>},
                                  {"floor", round_to_places<Rounding::Floor>},
                                  {"ceil", round_to_places<Rounding::Ceiling>},
                                  {"truncate", round_to_places<Rounding::TowardZero>},
                                  {"equals", compare<false, true>},
                                  {}};
  luaL_newlib(state, operators);
  luaL_newlib(state, methods);
  lua_setfield(state, -2, "__index");
  for (const char* field : {"__name", "__metatable"}) {
    lua_pushliteral(state, "decimal");
    lua_setfield(state, -2, field);
  }
  lua_rawsetp(state, LUA_REGISTRYINDEX, &metatable_key);
  lua_pushcfunction(state, make_decimal);
}

// Lua aligns a userdata to only 8 bytes, so a decimal is copied in and out.
void push_decimal(lua_State* state, Decimal value) {
  std::memcpy(lua_newuserdatauv(state, sizeof value, 0), &value, sizeof value);
  lua_rawgetp(state, LUA_REGISTRYINDEX, &metatable_key);
  lua_setmetatable(state, -2);
}

std::optional<Decimal> to_decimal(lua_State* state, int place) {
  switch (lua_type(state, place)) {
    case LUA_TUSERDATA: {
      Decimal value;
      if (lua_rawlen(state, place) != sizeof value) return std::nullopt;  // The only other userdata are empty.
      std::memcpy(&value, lua_touserdata(state, place), sizeof value);
      return value;
    }
    case LUA_TNUMBER: {
      if (lua_isinteger(state, place)) return Decimal{lua_tointeger(state, place)};
      char text[2 * max_precision];
      const auto [end, error] =
          std::to_chars(text, std::end(text), lua_tonumber(state, place), std::chars_format::fixed);
      return error == std::errc() ? parse({text, end}) : std::nullopt;
    }
    case LUA_TSTRING:
      return parse({lua_tostring(state, place), lua_rawlen(state, place)});
    default:
      return std::nullopt;
  }
}

int decimal_to_number(lua_State* state) {
  const Decimal x = check_decimal(state, 1);
  if (x.scale == 0 && fits_64_bits(x.units)) return decimal_floor(state);
  lua_pushnumber(state, decimal_to_double(x.units, x.scale));
  return 1;
}

int decimal_abs(lua_State* state) { return check_decimal(state, 1).units < 0 ? negate(state) : make_decimal(state); }
int decimal_floor(lua_State* state) { return round_to_integer<Rounding::Floor>(state); }
int decimal_ceil(lua_State* state) { return round_to_integer<Rounding::Ceiling>(state); }

}  // namespace tenon::functions::lua
