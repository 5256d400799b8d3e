#pragma once

#include "sql/composer.h"

namespace tenon::sql {

Term literal(Composer& composer, const Value& value);
Term int_literal(Composer& composer, int64_t value);
Term text_literal(Composer& composer, std::string_view value);

}  // namespace tenon::sql
