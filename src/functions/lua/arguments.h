#pragma once

#include <lua.hpp>
#include <optional>
#include <vector>

#include "values/value_printer.h"

namespace tenon::functions::lua {

/// Hands values of one type to Lua. Many threads may use one.
class Pusher {
 public:
  explicit Pusher(const Type& type);

  void push(lua_State* state, const Column& column, size_t row) const;

 private:
  void push_list(lua_State* state, const Column& items, Range list) const;
  void push_record(lua_State* state, const Column& records, size_t row) const;

  Type type_;
  std::optional<ValuePrinter> printer_;  ///< For dates, times and durations.
  std::vector<Pusher> parts_;
};

}  // namespace tenon::functions::lua
