#pragma once

#include "ide/canvas/edit.h"

/// The gestures on fields. They change a declared shape where there is one, and what the `map` makes.
namespace tenon::ide::canvas {

/// `type` is as a script writes it, "record", "list", or "" for text.
Outcome add_field(Sheet& sheet, const Id& parent, const std::string& name, std::string_view type);
Outcome rename_field(Sheet& sheet, const Id& id, const std::string& name);
Outcome set_field_type(Sheet& sheet, const Id& id, std::string_view type);
Outcome remove_field(Sheet& sheet, const Id& id);

}  // namespace tenon::ide::canvas
