#pragma once

#include "base/code.h"

namespace tenon::codes {

inline constexpr Code brokers_unreachable{"KAFKA0001", "brokers_unreachable"};
inline constexpr Code kafka_refused{"KAFKA0002", "kafka_refused"};
inline constexpr Code not_delivered{"KAFKA0003", "not_delivered"};

}  // namespace tenon::codes
