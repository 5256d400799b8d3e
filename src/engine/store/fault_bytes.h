#pragma once

#include <string>
#include <string_view>

#include "base/fault.h"

namespace tenon::engine {

/// A fault, without its row, as bytes, which are never empty.
std::string fault_to_bytes(const Fault& fault);
Fault fault_from_bytes(std::string_view bytes);

}  // namespace tenon::engine
