#pragma once

#include "input.h"
#include "values/value_reader.h"

namespace tenon::fuzz {

/// Reads one cell. The quick way and the careful one must agree, and the value must read back from how it prints.
void read_value(const Type& type, Dialect dialect, std::string_view cell);

}  // namespace tenon::fuzz
