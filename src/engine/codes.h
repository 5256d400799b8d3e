#pragma once

#include "base/code.h"

namespace tenon::codes {

inline constexpr Code several_matches{"DATA0015", "several_matches"};
inline constexpr Code too_late{"DATA0016", "too_late"};

inline constexpr Code too_many_rejects{"RUN0001", "too_many_rejects"};
inline constexpr Code cannot_spill{"RUN0002", "cannot_spill"};
inline constexpr Code interrupted{"RUN0003", "interrupted"};

}  // namespace tenon::codes
