#pragma once

#include <memory>

#include "formats/format.h"

namespace tenon::formats::xml {

/// Takes a document in UTF-8 without its XML declaration, and gives the same elements on the same lines with no need of
/// its DTD. It throws for an entity that is external, undeclared, or multiplies the input.
std::unique_ptr<io::Input> expand_entities(const Spec& spec, std::unique_ptr<io::Input> input);

}  // namespace tenon::formats::xml
