#pragma once

#include <string>

#include "base/source_file.h"

namespace tenon::sql {

/// Thrown where no SQL has exactly Tenon's meaning.
struct Refusal {
  std::string reason;
  Location at;
  /// The step of the flow that it arose in. The `map` counts as the one after the last.
  size_t step = 0;
};

}  // namespace tenon::sql
