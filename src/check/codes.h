#pragma once

#include "base/code.h"

namespace tenon::codes {

inline constexpr Code unknown_name{"CHECK0001", "unknown_name"};
inline constexpr Code unknown_field{"CHECK0002", "unknown_field"};
inline constexpr Code unknown_function{"CHECK0003", "unknown_function"};
inline constexpr Code unknown_type{"CHECK0004", "unknown_type"};
inline constexpr Code unknown_endpoint{"CHECK0005", "unknown_endpoint"};
inline constexpr Code unknown_option{"CHECK0006", "unknown_option"};
inline constexpr Code repeated_name{"CHECK0007", "repeated_name"};
inline constexpr Code circular_definition{"CHECK0008", "circular_definition"};
inline constexpr Code wrong_type{"CHECK0009", "wrong_type"};
inline constexpr Code wrong_arguments{"CHECK0010", "wrong_arguments"};
inline constexpr Code invalid_option{"CHECK0011", "invalid_option"};
inline constexpr Code invalid_literal{"CHECK0012", "invalid_literal"};
inline constexpr Code not_constant{"CHECK0013", "not_constant"};
inline constexpr Code always_fails{"CHECK0014", "always_fails"};
inline constexpr Code misplaced{"CHECK0015", "misplaced"};
inline constexpr Code invalid_shape{"CHECK0016", "invalid_shape"};
inline constexpr Code invalid_body{"CHECK0017", "invalid_body"};
inline constexpr Code needs_database{"CHECK0018", "needs_database"};
inline constexpr Code missing_setting{"CHECK0019", "missing_setting"};
inline constexpr Code invalid_setting{"CHECK0020", "invalid_setting"};
inline constexpr Code too_large{"CHECK0021", "too_large"};
inline constexpr Code compared_with_null{"CHECK0023", "compared_with_null"};
inline constexpr Code no_order{"DB0007", "no_order"};
inline constexpr Code never_ends{"CHECK0024", "never_ends"};

}  // namespace tenon::codes
