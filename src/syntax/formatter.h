#pragma once

#include <string>

#include "syntax/tree.h"

namespace tenon::syntax {

/// The file in the standard layout, with all its comments. A file with a syntax error comes back as it is.
std::string format(const Tree& tree);

/// LF or CRLF, whichever ends the first line.
std::string_view line_end_of(std::string_view text);

}  // namespace tenon::syntax
