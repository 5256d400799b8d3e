#include "functions/lua/library.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <string_view>

#include "functions/lua/decimal.h"
#include "functions/lua/rehearsal.h"
#include "functions/lua/sandbox.h"

namespace tenon::functions::lua {
namespace {

/// Runs the standard function that the running one stands in for.
int call_original(lua_State* state) { return lua_tocfunction(state, lua_upvalueindex(1))(state); }

std::string_view check_string(lua_State* state, int argument) {
  size_t size = 0;
  const char* data = luaL_checklstring(state, argument, &size);
  return {data, size};
}

double check_count(lua_State* state, int argument) { return static_cast<double>(luaL_checkinteger(state, argument)); }

template <Search How>
int search(lua_State* state) {
  const std::string_view subject = check_string(state, 1);
  const std::string_view pattern = check_string(state, 2);
  const auto size = static_cast<lua_Integer>(subject.size());
  lua_Integer start = How == Search::Replace ? 1 : luaL_optinteger(state, 3, 1);
  start = start > 0 ? start - 1 : start == 0 || start < -size ? 0 : size + start;
  const bool plain = How == Search::Find && (lua_toboolean(state, 4) || !has_pattern_marks(pattern));
  if (start <= size) rehearse(Sandbox::of(state), plain ? Search::Plain : How, subject, pattern, start);
  return call_original(state);
}

int repeat_string(lua_State* state) {
  Sandbox::of(state).charge(check_count(state, 2) / 4);
  return call_original(state);
}

/// The length of the first argument, which the standard function is sure to find too.
double table_length(lua_State* state) {
  luaL_checktype(state, 1, LUA_TTABLE);
  luaL_argcheck(state, luaL_getmetafield(state, 1, "__len") == LUA_TNIL, 1, "a table with `__len` is not allowed");
  return static_cast<double>(lua_rawlen(state, 1));
}

/// `table.insert` and `table.remove` move items when they are given a place.
template <int ArgumentsWithPlace>
int shift_items(lua_State* state) {
  if (lua_gettop(state) >= ArgumentsWithPlace) Sandbox::of(state).charge(table_length(state) - check_count(state, 2));
  return call_original(state);
}

int move_items(lua_State* state) {
  Sandbox::of(state).charge(check_count(state, 3) - check_count(state, 2));
  return call_original(state);
}

int join_items(lua_State* state) {
  const double last = lua_isnoneornil(state, 4) ? table_length(state) : check_count(state, 4);
  Sandbox::of(state).charge(last - static_cast<double>(luaL_optinteger(state, 3, 1)));
  return call_original(state);
}

int sort_items(lua_State* state) {
  const double count = table_length(state);
  const double passes = std::log2(count + 1);
  Sandbox::of(state).charge(count * passes);
  double bytes = 0;
  for (lua_Integer item = 1; item <= static_cast<lua_Integer>(count); ++item) {
    if (lua_geti(state, 1, item) == LUA_TSTRING) bytes += static_cast<double>(lua_rawlen(state, -1));
    lua_pop(state, 1);
  }
  Sandbox::of(state).charge(bytes * passes / 16);
  return call_original(state);
}

/// Finalizers run during later calls and beyond the caps, and weak tables show when the collector ran.
int set_metatable(lua_State* state) {
  for (const char* name : {"__gc", "__mode"}) {
    if (!lua_istable(state, 2)) break;
    lua_pushstring(state, name);
    if (lua_rawget(state, 2) != LUA_TNIL) luaL_error(state, "`%s` is not allowed", name);
    lua_pop(state, 1);
  }
  return call_original(state);
}

/// Calls the function at `place` with all that is above it. It catches any error but that of a cap.
bool try_call(lua_State* state, int place) {
  const int status = lua_pcall(state, lua_gettop(state) - place, LUA_MULTRET, 0);
  Sandbox& sandbox = Sandbox::of(state);
  if (status == LUA_ERRMEM || sandbox.passed() != Sandbox::Cap::None) sandbox.stop(Sandbox::Cap::Memory);
  luaL_checkstack(state, 2, nullptr);
  return status == LUA_OK;
}

int protected_call(lua_State* state) {
  luaL_checkany(state, 1);
  lua_pushboolean(state, try_call(state, 1));
  lua_insert(state, 1);
  return lua_gettop(state);
}

/// The handler runs after the stack has unwound: where a cap is raised, no instruction is counted.
int handled_call(lua_State* state) {
  luaL_checktype(state, 2, LUA_TFUNCTION);
  lua_pushvalue(state, 2);
  lua_copy(state, 1, 2);
  lua_replace(state, 1);
  const bool succeeded = try_call(state, 2);
  if (!succeeded) {
    lua_pushvalue(state, 1);
    lua_insert(state, 2);
    try_call(state, 2);
  }
  lua_pushboolean(state, succeeded);
  lua_replace(state, 1);
  return lua_gettop(state);
}

/// Lets a standard function take a decimal too.
template <lua_CFunction OnDecimal>
int with_decimals(lua_State* state) {
  return lua_type(state, 1) == LUA_TUSERDATA ? OnDecimal(state) : call_original(state);
}

/// Changes the table on top of the stack. An entry with no function is removed.
void amend(lua_State* state, std::initializer_list<luaL_Reg> changes) {
  for (const luaL_Reg& change : changes) {
    if (change.func) {
      lua_getfield(state, -1, change.name);
      lua_pushcclosure(state, change.func, 1);
    } else {
      lua_pushnil(state);
    }
    lua_setfield(state, -2, change.name);
  }
}

void hide_metatable(lua_State* state) {
  lua_pushboolean(state, false);
  lua_setfield(state, -2, "__metatable");
}

/// Adds a module to the globals on top of the stack, behind a userdata, which not even `rawset` can write to.
void add_module(lua_State* state, const char* name, lua_CFunction open, std::initializer_list<luaL_Reg> changes) {
  lua_newuserdatauv(state, 0, 0);
  lua_newtable(state);
  luaL_requiref(state, name, open, false);
  amend(state, changes);
  lua_setfield(state, -2, "__index");
  lua_pushliteral(state, "read-only library");
  lua_setfield(state, -2, "__name");
  hide_metatable(state);
  lua_setmetatable(state, -2);
  lua_setfield(state, -2, name);
}

}  // namespace

void open_library(lua_State* state) {
  luaL_requiref(state, LUA_GNAME, luaopen_base, false);
  amend(state, {{LUA_GNAME}, {"collectgarbage"}, {"dofile"}, {"load"}, {"loadfile"}, {"print"}, {"warn"}});
  amend(state, {{"pcall", protected_call},
                {"xpcall", handled_call},
                {"setmetatable", set_metatable},
                {"tonumber", with_decimals<decimal_to_number>}});
  add_module(state, LUA_STRLIBNAME, luaopen_string,
             {{"dump"},
              {"find", search<Search::Find>},
              {"match", search<Search::Match>},
              {"gmatch", search<Search::Iterate>},
              {"gsub", search<Search::Replace>},
              {"rep", repeat_string}});
  add_module(state, LUA_TABLIBNAME, luaopen_table,
             {{"insert", shift_items<3>},
              {"remove", shift_items<2>},
              {"move", move_items},
              {"concat", join_items},
              {"sort", sort_items}});
  add_module(state, LUA_MATHLIBNAME, luaopen_math,
             {{"random"},
              {"randomseed"},
              {"abs", with_decimals<decimal_abs>},
              {"floor", with_decimals<decimal_floor>},
              {"ceil", with_decimals<decimal_ceil>}});
  add_module(state, LUA_UTF8LIBNAME, luaopen_utf8, {});
  open_decimal(state);
  lua_setfield(state, -2, "decimal");
  push_null(state);
  lua_setfield(state, -2, "null");

  lua_pushliteral(state, "");
  lua_getmetatable(state, -1);
  hide_metatable(state);
  lua_pop(state, 2);
}

}  // namespace tenon::functions::lua
