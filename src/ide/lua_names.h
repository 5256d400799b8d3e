#pragma once

#include <string_view>
#include <vector>

#include "syntax/tree.h"

namespace tenon::ide {

/// Where the code of a Lua node names this variable: not in a string or comment, and not as a table's field.
std::vector<Span> find_lua_variable(const syntax::Tree& tree, const syntax::Node& lua, std::string_view name);

/// Whether Lua takes the text as a variable's name.
bool is_lua_name(std::string_view text);

}  // namespace tenon::ide
