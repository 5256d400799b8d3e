#pragma once

#include <span>
#include <string>

#include "ide/canvas/edit.h"

/// The gestures that draw links and boxes. Each works out its edits, and changes nothing. An empty id means none.
namespace tenon::ide::canvas {

struct Link {
  Id from;
  Id to;
  std::string convert;  ///< From an offer; "none" to link as it is.
};

/// For one link whose types differ and that has no `convert`, it gives offers.
Outcome link(Sheet& sheet, std::span<const Link> links);
Outcome add_box(Sheet& sheet, std::string_view function, const Id& from, const Id& to);
/// With no `to`, each line of the text is a loose box if it is an expression by itself.
Outcome add_expression(Sheet& sheet, std::string_view text, const Id& to);
Outcome set_expression(Sheet& sheet, const Id& id, std::string_view text);
Outcome set_comment(Sheet& sheet, const Id& id, std::string_view comment);

}  // namespace tenon::ide::canvas
