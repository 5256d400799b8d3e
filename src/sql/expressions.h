#pragma once

#include "sql/composer.h"

namespace tenon::sql {

/// The hazards of a stored value that is only handed on stay with the term.
Term translate(Composer& composer, const plan::Expr& expression);
/// The SQL of a `where` or an `on`.
std::string translate_condition(Composer& composer, const plan::Expr& condition);
/// The value in a form that is short enough to be used many times.
Term name_value(Composer& composer, Term value, std::string_view name);

}  // namespace tenon::sql
