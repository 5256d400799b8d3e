#pragma once

#include <string>
#include <string_view>

#include "ide/canvas/sheet.h"

/// What the things on a canvas are called.
namespace tenon::ide::canvas {

/// "decimal(9, 2)", "record", "list", "[text]"; "" if it is unknown.
std::string type_label(const Type& type);
/// Of `fill?: text = " "`, "text".
std::string_view parameter_type(std::string_view signature);
/// "o.name.first"; a target's field goes without its root.
std::string path_label(const Part& field);
std::string_view box_kind(const Part& box);
std::string box_title(const Sheet& sheet, const Part& box);
std::string step_title(const Node& step);

/// For a root: the source or flow that it reads, or the endpoint that it is written to. Null if there is none.
const Node* declaration_behind(const Sheet& sheet, const Part& root);
std::string describe_origin(const Node& declaration);
/// An endpoint's path or table, if it is written out.
std::string_view location_of(const Node& endpoint);

}  // namespace tenon::ide::canvas
