#pragma once

#include <string_view>

#include "functions/lua/sandbox.h"

/// Lua's pattern matcher backtracks and cannot be interrupted. So a search that could be long is first walked through
/// here, step by step and at the sandbox's cost, and the library then gives the result.
namespace tenon::functions::lua {

/// `string.find` for plain text and for a pattern, `match`, `gmatch` and `gsub`.
enum class Search : uint8_t { Plain, Find, Match, Iterate, Replace };

bool has_pattern_marks(std::string_view pattern);

/// Returns only if the search fits in the sandbox's cap. `start` counts from 0, and is within the subject.
void rehearse(Sandbox& sandbox, Search how, std::string_view subject, std::string_view pattern, size_t start);

}  // namespace tenon::functions::lua
