#pragma once

#include <memory>
#include <string_view>

#include "syntax/tree.h"

/// A box that feeds nothing is kept as a comment, `// unlinked: upper(o.name)`, so that it cannot break a run.
namespace tenon::ide::canvas {

inline constexpr std::string_view loose_marker = "// unlinked: ";

/// The file with each such comment turned into a `let` of the same length, so that all offsets stay the same.
std::unique_ptr<syntax::Tree> parse_with_loose_boxes(const syntax::Tree& file);
/// Whether it is such a `let`.
bool is_loose(const syntax::Node& node);

}  // namespace tenon::ide::canvas
