#pragma once

#include "base/code.h"

namespace tenon::codes {

inline constexpr Code library_not_found{"PROJECT0001", "library_not_found"};
inline constexpr Code not_in_library{"PROJECT0002", "not_in_library"};
inline constexpr Code library_not_required{"PROJECT0003", "library_not_required"};
inline constexpr Code defined_twice{"PROJECT0004", "defined_twice"};
inline constexpr Code prefix_taken{"PROJECT0005", "prefix_taken"};
inline constexpr Code misplaced_declaration{"PROJECT0006", "misplaced_declaration"};
inline constexpr Code damaged_definition{"PROJECT0007", "damaged_definition"};

}  // namespace tenon::codes
