#pragma once

#include <string>
#include <utility>

#include "base/codes.h"
#include "base/fault.h"

namespace tenon {

/// What to throw for a command line that cannot work.
inline Failure usage_error(std::string message, std::string hint = {}) {
  Failure failure(codes::wrong_usage, std::move(message));
  failure.hint = std::move(hint);
  failure.status = ExitStatus::Usage;
  return failure;
}

}  // namespace tenon
