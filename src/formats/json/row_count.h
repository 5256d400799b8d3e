#pragma once

#include <memory>

#include "formats/writer.h"

namespace tenon::formats::json {

/// A writer that throws `refusal`, with the count added to its message, unless it gets from `least` to `most` rows.
std::unique_ptr<Writer> count_rows(std::unique_ptr<Writer> writer, uint64_t least, uint64_t most, Failure refusal);

}  // namespace tenon::formats::json
