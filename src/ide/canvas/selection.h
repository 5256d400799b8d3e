#pragma once

#include <span>
#include <string>

#include "ide/canvas/edit.h"

/// The gestures on several selected things.
namespace tenon::ide::canvas {

/// Boxes that only fed what goes become loose.
Outcome delete_parts(Sheet& sheet, std::span<const Id> ids);
/// A line for each selected box that feeds no other selected one, with `null` for the boxes that are not selected.
std::string copy_boxes(Sheet& sheet, std::span<const Id> ids);
/// Makes the boxes a function of the same file, with an input for each link that comes into them.
Outcome extract_function(Sheet& sheet, std::span<const Id> ids, std::string_view name, std::string_view group);

}  // namespace tenon::ide::canvas
