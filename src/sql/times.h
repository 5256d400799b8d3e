#pragma once

#include "sql/composer.h"

/// Reading and spelling dates and times, from their parts, so that no engine's own patterns or locale come into it.
namespace tenon::sql {

/// An empty pattern stands for ISO 8601. Text that lacks the exact shape, with all its digits, is beyond the engine.
Term read_time(Composer& composer, Term text, const Type& result, std::string_view pattern);
Term spell_time(Composer& composer, Term time, std::string_view pattern);

}  // namespace tenon::sql
