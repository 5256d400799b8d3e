#pragma once

#include <cstddef>

namespace tenon {

/// Every arena and buffer keeps this many readable bytes past its end, so that code may load whole vectors from any
/// text in a column. What they hold is unspecified.
inline constexpr size_t padding = 64;

}  // namespace tenon
