#pragma once

#include "base/code.h"

namespace tenon::codes {

inline constexpr Code unexpected_token{"SYNTAX0001", "unexpected_token"};
inline constexpr Code invalid_token{"SYNTAX0002", "invalid_token"};
inline constexpr Code invalid_escape{"SYNTAX0003", "invalid_escape"};
inline constexpr Code needs_brackets{"SYNTAX0004", "needs_brackets"};
inline constexpr Code nested_too_deep{"SYNTAX0005", "nested_too_deep"};
inline constexpr Code script_not_utf8{"SYNTAX0006", "script_not_utf8"};
inline constexpr Code malformed_sql_body{"SYNTAX0007", "malformed_sql_body"};
inline constexpr Code malformed_label{"SYNTAX0008", "malformed_label"};

}  // namespace tenon::codes
