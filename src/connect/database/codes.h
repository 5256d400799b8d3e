#pragma once

#include "base/code.h"

namespace tenon::codes {

inline constexpr Code cannot_connect{"DB0001", "cannot_connect"};
inline constexpr Code connection_lost{"DB0002", "connection_lost"};
inline constexpr Code no_such_table{"DB0003", "no_such_table"};
inline constexpr Code statement_failed{"DB0004", "statement_failed"};
inline constexpr Code row_refused{"DB0005", "row_refused"};
inline constexpr Code invalid_key{"DB0006", "invalid_key"};

}  // namespace tenon::codes
