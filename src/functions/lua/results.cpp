#include "functions/lua/results.h"

#include <fmt/format.h>
#include <algorithm>

#include "functions/lua/decimal.h"
#include "functions/lua/sandbox.h"
#include "functions/rows.h"
#include "simd/scan.h"
#include "simd/short_text.h"
#include "values/value_reader.h"

namespace tenon::functions::lua {
namespace {

bool is_read_from_text(const Type& type) { return type.kind() >= Kind::Date && type.kind() <= Kind::Json; }

Text text_at(lua_State* state, int place) {
  size_t size = 0;
  const char* data = lua_tolstring(state, place, &size);
  return {data, size};
}

std::string describe_top(lua_State* state) {
  if (lua_istable(state, -1) || lua_isfunction(state, -1)) return fmt::format("a {}", luaL_typename(state, -1));
  if (lua_type(state, -1) == LUA_TNUMBER && !lua_isinteger(state, -1)) {
    return fmt::format("{}", lua_tonumber(state, -1));
  }
  if (lua_type(state, -1) == LUA_TSTRING) {
    const Text text = text_at(state, -1);
    return simd::valid_utf8_prefix(text) == text.size() ? quote_value(text) : "a string that is not UTF-8";
  }
  return lua_islightuserdata(state, -1) ? "null" : luaL_tolstring(state, -1, nullptr);
}

}  // namespace

Collector::Collector(const Type& type, Arena& arena, std::string path)
    : type_(type),
      arena_(arena),
      path_(std::move(path)),
      layout_(is_read_from_text(type) ? Layout::Text : layout_of(type)),
      width_(layout_ == Layout::Record ? 0 : with_value_type(layout_, [](auto zero) { return sizeof zero; })) {
  if (type.is(Kind::List)) parts_.emplace_back(type.item(), arena, path_);
  if (!type.is(Kind::Record)) return;
  for (const Field& field : type.fields()) {
    parts_.emplace_back(field.type, arena, path_.empty() ? field.name : path_ + "." + field.name);
  }
}

template <class T>
void Collector::store(T value) {
  values_.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void Collector::refuse(lua_State* state, std::string_view hint) const {
  const std::string message = fmt::format("it returned {}{}, which is not {}{}{}{}", describe_top(state),
                                          path_.empty() ? "" : fmt::format(" for `{}`", path_), type_.to_string(),
                                          type_.required() ? "!" : "", hint.empty() ? "" : ": ", hint);
  lua_pushlstring(state, message.data(), message.size());
  lua_error(state);
}

void Collector::refuse_key(lua_State* state) const {
  const std::string hint = fmt::format("it has the key {}", describe_top(state));
  lua_newtable(state);
  refuse(state, hint);
}

void Collector::take(lua_State* state) {
  const int given = lua_type(state, -1);
  if (given == LUA_TNIL || given == LUA_TLIGHTUSERDATA) {
    if (type_.required()) refuse(state);
    lua_pop(state, 1);
    return add_null();
  }
  if (layout_ == Layout::Bool) {
    if (given != LUA_TBOOLEAN) refuse(state);
    store<Bool>(lua_toboolean(state, -1));
  } else if (layout_ == Layout::Text) {
    take_text(state);
  } else if (!type_.is_nested()) {
    take_number(state);
  } else {
    if (given != LUA_TTABLE) refuse(state);
    luaL_checkstack(state, 6, nullptr);
    layout_ == Layout::List ? take_list(state) : take_record(state);
  }
  nulls_.push_back(0);
  lua_pop(state, 1);
}

void Collector::take_number(lua_State* state) {
  if (layout_ == Layout::Int && lua_isinteger(state, -1)) return store<int64_t>(lua_tointeger(state, -1));
  if (layout_ == Layout::Float && lua_type(state, -1) == LUA_TNUMBER) return store(lua_tonumber(state, -1));
  const auto value = to_decimal(state, -1);
  if (!value) return refuse(state);
  if (layout_ == Layout::Float) return store(decimal_to_double(value->units, value->scale));
  Int128 units = 0;
  if (!rescale(value->units, value->scale, type_.scale(), Rounding::Exact, units)) {
    refuse(state,
           value->scale > type_.scale() ? fmt::format("round it with `decimal(x):round({})`", type_.scale()) : "");
  }
  if (!(layout_ == Layout::Int ? fits_64_bits(units) : fits_precision(units, type_.precision()))) refuse(state);
  layout_ == Layout::Int ? store(static_cast<int64_t>(units)) : store(units);
}

void Collector::take_text(lua_State* state) {
  if (lua_type(state, -1) != LUA_TSTRING) {
    const bool is_number = lua_type(state, -1) == LUA_TNUMBER || to_decimal(state, -1);
    if (!is_number || !(type_.is(Kind::Text) || type_.is(Kind::Json))) refuse(state);
    if (lua_type(state, -1) == LUA_TNUMBER && !lua_isinteger(state, -1)) {
      lua_pushstring(state, describe_top(state).c_str());  // Lua's own spelling drops digits.
    } else {
      luaL_tolstring(state, -1, nullptr);
    }
    lua_replace(state, -2);
  }
  const Text given = text_at(state, -1);
  // A list may hold one long string many times.
  if (given.size() > 1024) Sandbox::of(state).charge(static_cast<double>(given.size()) / 2);
  const Text text = arena_.copy(given);
  if (!type_.is(Kind::Bytes) && !simd::is_ascii(text) && simd::valid_utf8_prefix(text) < text.size()) {
    refuse(state, "`string.sub` and patterns work on bytes, and `utf8.offset` finds characters");
  }
  store(text);
}

void Collector::take_list(lua_State* state) {
  lua_Integer size = 0;
  for (lua_pushnil(state); lua_next(state, -2);) {
    lua_pop(state, 1);
    const lua_Integer key = lua_isinteger(state, -1) ? lua_tointeger(state, -1) : 0;
    if (key < 1 || key > static_cast<lua_Integer>(max_list_items)) {
      refuse_key(state);
    }
    size = std::max(size, key);
  }
  Sandbox::of(state).charge(4 * static_cast<double>(size));
  const auto begin = static_cast<uint32_t>(parts_[0].nulls_.size());
  for (lua_Integer item = 1; item <= size; ++item) {
    lua_rawgeti(state, -1, item);
    parts_[0].take(state);
  }
  store(Range{begin, static_cast<uint32_t>(size)});
}

void Collector::take_record(lua_State* state) {
  for (lua_pushnil(state); lua_next(state, -2);) {
    lua_pop(state, 1);
    if (lua_type(state, -1) != LUA_TSTRING || !type_.find_field(text_at(state, -1))) refuse_key(state);
  }
  for (size_t i = 0; i < parts_.size(); ++i) {
    lua_getfield(state, -1, type_.fields()[i].name.c_str());
    parts_[i].take(state);
  }
}

void Collector::add_null() {
  nulls_.push_back(1);
  if (layout_ == Layout::Record) {
    for (Collector& field : parts_) field.add_null();
  } else if (layout_ == Layout::List) {
    store(Range{static_cast<uint32_t>(parts_[0].nulls_.size()), 0});
  } else {
    with_value_type(layout_, [&]<class T>(T) { store(null_value<T>()); });
  }
}

void Collector::truncate(size_t rows) {
  nulls_.resize(rows);
  values_.resize(rows * width_);
  if (layout_ == Layout::List) rows = rows ? reinterpret_cast<const Range*>(values_.data())[rows - 1].end() : 0;
  for (Collector& part : parts_) part.truncate(rows);
}

const Column& Collector::finish(Faults& faults) const {
  const size_t rows = nulls_.size();
  uint8_t* nulls = std::ranges::count(nulls_, 1) ? arena_.allocate<uint8_t>(rows) : nullptr;
  if (nulls) std::ranges::copy(nulls_, nulls);
  if (layout_ == Layout::Record) {
    Column& records = make_record(arena_, rows, parts_.size(), nulls);
    for (size_t i = 0; i < parts_.size(); ++i) records.fields[i] = &parts_[i].finish(faults);
    return records;
  }
  Column& column = with_value_type(layout_, [&]<class T>(T) -> Column& {
    T* values = arena_.allocate<T>(rows);
    values_.copy(reinterpret_cast<char*>(values), values_.size());
    return make_column(arena_, rows, values, nulls);
  });
  if (is_read_from_text(type_)) {
    return ValueReader(type_.kind(), path_, {}, {.blank_is_null = false}).read(column, arena_, faults);
  }
  if (layout_ != Layout::List) return column;
  const size_t first_fault = faults.size();
  column.items = &parts_[0].finish(faults);
  for (Fault& fault : std::span(faults).subspan(first_fault)) {
    const Range* owner = std::ranges::upper_bound(column.ranges(), column.ranges() + rows, fault.row, {}, &Range::end);
    fault.row = static_cast<uint32_t>(owner - column.ranges());
  }
  return column;
}

}  // namespace tenon::functions::lua
