#pragma once

#include <iosfwd>

#include "base/fault.h"

namespace tenon::lsp {

/// Answers an editor until it says `exit` or closes the stream.
ExitStatus serve(std::istream& input, std::ostream& output);

}  // namespace tenon::lsp
