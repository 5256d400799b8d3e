#include "functions/lua/arguments.h"

#include "functions/lua/decimal.h"
#include "functions/lua/library.h"

namespace tenon::functions::lua {

Pusher::Pusher(const Type& type) : type_(type) {
  if (type.is(Kind::List)) {
    parts_.emplace_back(type.item());
  } else if (type.is(Kind::Record)) {
    for (const Field& field : type.fields()) parts_.emplace_back(field.type);
  } else if (layout_of(type) == Layout::Int && !type.is(Kind::Int)) {
    printer_.emplace(type.kind());
  }
}

void Pusher::push(lua_State* state, const Column& column, size_t row) const {
  if (column.is_null(row)) return lua_pushnil(state);
  switch (column.layout) {
    case Layout::Bool:
      return lua_pushboolean(state, column.bools()[row]);
    case Layout::Int:
      if (printer_) {
        char text[most_printed_bytes + padding];
        lua_pushlstring(state, text, printer_->print(text, column, row) - text);
        return;
      }
      return lua_pushinteger(state, column.ints()[row]);
    case Layout::Decimal:
      return push_decimal(state, {column.decimals()[row], type_.scale()});
    case Layout::Float:
      return lua_pushnumber(state, column.floats()[row]);
    case Layout::Text:
      lua_pushlstring(state, column.texts()[row].data(), column.texts()[row].size());
      return;
    case Layout::List:
      return push_list(state, *column.items, column.ranges()[row]);
    case Layout::Record:
      return push_record(state, column, row);
  }
}

void Pusher::push_list(lua_State* state, const Column& items, Range list) const {
  luaL_checkstack(state, 4, nullptr);
  lua_createtable(state, static_cast<int>(list.size), 0);
  for (uint32_t i = 0; i < list.size; ++i) {
    if (items.is_null(list.begin + i)) {
      push_null(state);
    } else {
      parts_[0].push(state, items, list.begin + i);
    }
    lua_rawseti(state, -2, lua_Integer{i} + 1);
  }
}

void Pusher::push_record(lua_State* state, const Column& records, size_t row) const {
  luaL_checkstack(state, 4, nullptr);
  lua_createtable(state, 0, static_cast<int>(parts_.size()));
  for (size_t i = 0; i < parts_.size(); ++i) {
    parts_[i].push(state, records.field(i), row);
    lua_setfield(state, -2, type_.fields()[i].name.c_str());
  }
}

}  // namespace tenon::functions::lua
