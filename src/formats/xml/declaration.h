#pragma once

#include <memory>

#include "formats/format.h"

namespace tenon::formats::xml {

/// The document as UTF-8. Its encoding is that of a byte order mark, else `encoding:`, else that of its declaration.
std::unique_ptr<io::Input> decode_document(const Spec& spec, std::unique_ptr<io::Input> input);

}  // namespace tenon::formats::xml
