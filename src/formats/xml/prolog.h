#pragma once

#include <memory>

#include "formats/block_cutter.h"

namespace tenon::formats::xml {

/// Checks what stands before the root element, and gives a cutter that starts there. If the document declares entities
/// or default attributes, the cutter gets it with those filled in, on the same lines.
BlockCutter cutter_after_prolog(const ReadSpec& spec, std::unique_ptr<io::Input> input);

}  // namespace tenon::formats::xml
