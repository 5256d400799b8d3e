#pragma once

#include "formats/format.h"

namespace tenon::formats::xml {

/// Finds the repeated element, unless `each:` names it, and declares the values above it too.
Inferred infer(const Spec& spec, const OpenInput& open);

}  // namespace tenon::formats::xml
