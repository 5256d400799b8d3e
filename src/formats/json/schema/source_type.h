#pragma once

#include "types/type.h"

namespace tenon::formats::json {

/// The type of the rows of a source with `schema:`. What a `$ref` names is a lazy record, so it may be recursive.
Type source_type(const Options& options, bool is_lines);

}  // namespace tenon::formats::json
