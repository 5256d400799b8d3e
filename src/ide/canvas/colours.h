#pragma once

#include <cstdint>
#include <vector>

#include "syntax/tree.h"

namespace tenon::ide::canvas {

/// In the order of the page's `tokenClasses`.
enum class Colour : uint8_t { Keyword, String, Number, Comment, Type, Function, Field, Param };

/// The tokens and comments that have a colour, in order.
std::vector<std::pair<Span, Colour>> find_colours(const syntax::Tree& tree);

}  // namespace tenon::ide::canvas
