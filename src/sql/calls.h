#pragma once

#include "sql/composer.h"

namespace tenon::sql {

/// A built-in function or operator.
Term call_builtin(Composer& composer, std::string_view name, std::vector<Term> operands, const Type& result);
/// `a == b`, for values of one type.
Term equals(Composer& composer, Term a, Term b);

}  // namespace tenon::sql
