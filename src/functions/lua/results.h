#pragma once

#include <lua.hpp>
#include <string>
#include <vector>

#include "base/fault.h"
#include "values/column.h"

namespace tenon::functions::lua {

/// Makes a column of the Lua values that a body returns for one block.
class Collector {
 public:
  Collector(const Type& type, Arena& arena, std::string path = {});

  /// Pops a value and adds it. It raises a Lua error if the value is not of the type, and may then have added a part.
  void take(lua_State* state);
  void add_null();
  /// Drops what was added from this row on, whole or in part.
  void truncate(size_t rows);

  /// Dates, times and json are read from their text here, and may give faults.
  const Column& finish(Faults& faults) const;

 private:
  template <class T>
  void store(T value);
  void take_number(lua_State* state);
  void take_text(lua_State* state);
  void take_list(lua_State* state);
  void take_record(lua_State* state);
  /// Raises an error about the value on top of the stack.
  void refuse(lua_State* state, std::string_view hint = {}) const;
  /// The same, where that is a key of the table.
  void refuse_key(lua_State* state) const;

  Type type_;
  Arena& arena_;
  std::string path_;
  Layout layout_;  ///< Of what is stored until `finish`.
  size_t width_;
  std::string values_;
  std::vector<uint8_t> nulls_;
  std::vector<Collector> parts_;
};

}  // namespace tenon::functions::lua
