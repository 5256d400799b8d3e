#pragma once

#include <expected>
#include <string>
#include <vector>

#include "base/source_file.h"
#include "functions/builtin.h"
#include "types/type.h"

namespace tenon::functions {

/// A script's function with a `lua` body.
struct LuaFunction {
  std::string name;
  std::vector<Field> parameters;
  Type result;
  std::string body;
  Location at;  ///< It starts on the line that holds the body's first line.
};

struct LuaSyntaxError {
  std::string message;
  int line = 0;  ///< In the script.
};

/// The kernel takes the parameters in order, each of its declared type. It also runs for null arguments, as `nil`.
std::expected<Binding, LuaSyntaxError> bind_lua(LuaFunction function);

}  // namespace tenon::functions
