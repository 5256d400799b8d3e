#pragma once

#include <span>
#include <string>

#include "base/fault.h"

namespace tenon::cli {

/// Does what the words after `tenon` say, and prints any failure.
ExitStatus dispatch(std::span<const std::string> words);

}  // namespace tenon::cli
