#pragma once

#include <span>
#include <string_view>

#include "values/column.h"

namespace tenon {

struct KeyPart {
  const Column* column;
  bool descending = false;
};

/// For each row, bytes that compare as the parts do, one after another. Null equals null and comes last in either
/// direction; lists and records compare item by item; 0.0 equals -0.0, and NaN equals NaN and is the largest float.
/// Keys from different blocks can be compared if the parts have the same types. No key is a prefix of another.
const std::string_view* sort_keys(Arena& arena, std::span<const KeyPart> parts, size_t rows);

}  // namespace tenon
