#pragma once

#include "base/code.h"

namespace tenon::codes {

inline constexpr Code missing_key{"SYNC0001", "missing_key"};
inline constexpr Code repeated_key{"SYNC0002", "repeated_key"};
inline constexpr Code repeated_target_key{"SYNC0003", "repeated_target_key"};
inline constexpr Code invalid_event{"SYNC0004", "invalid_event"};
inline constexpr Code invalid_entry{"SYNC0005", "invalid_entry"};
inline constexpr Code name_taken{"SYNC0006", "name_taken"};
inline constexpr Code too_many_deletes{"SYNC0007", "too_many_deletes"};
inline constexpr Code incomplete_source{"SYNC0008", "incomplete_source"};
inline constexpr Code stale_plan{"SYNC0009", "stale_plan"};
inline constexpr Code invalid_plan{"SYNC0010", "invalid_plan"};
inline constexpr Code unknown_names{"SYNC0011", "unknown_names"};
inline constexpr Code attribute_named_twice{"SYNC0012", "attribute_named_twice"};

}  // namespace tenon::codes
