#pragma once

#include "sql/composer.h"

/// Arithmetic on ints and decimals. It follows how many digits a value can have, and guards only where they may not
/// fit.
namespace tenon::sql {

/// A count has at most so many digits, and a sum so many more than its values.
inline constexpr int row_count_digits = 13;

enum class Rounding : uint8_t { HalfAway, HalfEven, Floor, Ceiling, TowardZero };

/// `+`, `-`, `*`, `/`, `%` or `div`.
Term exact_arithmetic(Composer& composer, std::string_view name, Term a, Term b, const Type& result);
Term round_exactly(Composer& composer, Term x, int places, Rounding rounding, const Type& result);
/// Between any two types of number. A value that does not fit is a hazard.
Term convert_number(Composer& composer, Term x, const Type& to);
Term spell_decimal(Composer& composer, Term x);

/// The SQL of an aggregate that adds the values up. `window` is empty, or an OVER clause.
Term sum_exactly(Composer& composer, Term x, const std::string& window);
/// Takes what that gave, as a column, to `result`.
Term finish_sum(Composer& composer, Term total, const Type& result);

}  // namespace tenon::sql
