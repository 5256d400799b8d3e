#pragma once

#include "base/code.h"

/// The codes that several modules raise.
namespace tenon::codes {

inline constexpr Code malformed_record{"DATA0001", "malformed_record"};
inline constexpr Code missing_value{"DATA0002", "missing_value"};
inline constexpr Code invalid_number{"DATA0003", "invalid_number"};
inline constexpr Code invalid_time{"DATA0004", "invalid_time"};
inline constexpr Code invalid_value{"DATA0005", "invalid_value"};
inline constexpr Code ambiguous_value{"DATA0006", "ambiguous_value"};
inline constexpr Code does_not_fit{"DATA0007", "does_not_fit"};
inline constexpr Code overflow{"DATA0008", "overflow"};
inline constexpr Code division_by_zero{"DATA0009", "division_by_zero"};
inline constexpr Code invalid_argument{"DATA0010", "invalid_argument"};
inline constexpr Code requirement_failed{"DATA0011", "requirement_failed"};
inline constexpr Code repeated_value{"DATA0012", "repeated_value"};
inline constexpr Code unmatched_line{"DATA0013", "unmatched_line"};
inline constexpr Code unwritable_value{"DATA0014", "unwritable_value"};

inline constexpr Code cannot_read{"FILE0001", "cannot_read"};
inline constexpr Code cannot_write{"FILE0002", "cannot_write"};
inline constexpr Code malformed_file{"FILE0003", "malformed_file"};
inline constexpr Code wrong_encoding{"FILE0004", "wrong_encoding"};
inline constexpr Code not_in_file{"FILE0005", "not_in_file"};
inline constexpr Code limit_exceeded{"FILE0006", "limit_exceeded"};

inline constexpr Code unusable_state{"STATE0001", "unusable_state"};
inline constexpr Code state_in_use{"STATE0002", "state_in_use"};

inline constexpr Code wrong_usage{"USE0001", "wrong_usage"};
inline constexpr Code refused{"USE0002", "refused"};

}  // namespace tenon::codes
