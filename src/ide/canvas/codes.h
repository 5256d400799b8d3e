#pragma once

#include "base/code.h"

namespace tenon::codes {

inline constexpr Code not_admitted{"SERVE0001", "not_admitted"};
inline constexpr Code stale_revision{"SERVE0002", "stale_revision"};
inline constexpr Code changed_on_disk{"SERVE0003", "changed_on_disk"};

}  // namespace tenon::codes
