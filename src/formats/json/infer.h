#pragma once

#include "formats/format.h"

namespace tenon::formats::json {

/// Where the document is an object and `each:` is not given, the rows are its longest array of objects.
Inferred infer_document(const Spec& spec, const OpenInput& open);
Inferred infer_lines(const Spec& spec, const OpenInput& open);

}  // namespace tenon::formats::json
