#pragma once

#include "sql/composer.h"

namespace tenon::sql {

/// `int(…)`, `text(…)` and their like.
Term convert(Composer& composer, std::vector<Term> operands, const Type& to);
/// What the checker puts in by itself: between numbers, from null, and within records and lists.
Term coerce(Composer& composer, Term value, const Type& to);

/// Reads text by the type's `format:`. A spelling that is not the plainest is beyond the engine.
Term read_value(Composer& composer, Term text, const Type& type);
/// Spells a value by its type's `format:`. With `for_file`, a float may be in any spelling that reads back the same.
Term spell_value(Composer& composer, Term value, bool for_file = false);
/// Compact JSON, which is never null. With `for_file`, escapes and floats may be in any spelling.
Term spell_json(Composer& composer, Term value, bool for_file);

/// A value in the engine's own type for it, as a table or an `sql` body takes it.
std::string to_native(Composer& composer, Term value);
/// The reverse. What cannot be read is a hazard of the term.
Term from_native(Composer& composer, const std::string& sql, const Type& type, bool has_that_type);

}  // namespace tenon::sql
