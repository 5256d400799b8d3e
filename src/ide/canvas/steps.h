#pragma once

#include <string>

#include "ide/canvas/edit.h"

/// The gestures on the steps of a flow, sync or loop, and on the flow itself.
namespace tenon::ide::canvas {

/// "where", "join", "dn" and so on.
std::string_view step_kind(const Node& step);
/// "inner", "left" and so on.
std::string_view join_kind(const Node& join);
/// For "left", "left join". Throws a usage error for no such kind.
std::string join_keywords(std::string_view kind);
bool is_union(const Node& input);
Span span_without_label(const syntax::Tree& tree, const Node& step);

/// `text` follows the keywords; with none, the step changes nothing yet.
Outcome add_step(Sheet& sheet, std::string_view kind, std::string_view text, const Id& after, const Id& loop);
Outcome set_step(Sheet& sheet, const Id& id, std::string_view text);
Outcome label_step(Sheet& sheet, const Id& id, std::string_view label);
/// One place up or down. Also for a rule or an action.
Outcome move_part(Sheet& sheet, const Id& id, bool is_up);
/// With `by` 0 it is removed.
Outcome move_union_input(Sheet& sheet, const Id& id, size_t index, int by);
Outcome set_join(Sheet& sheet, const Id& id, std::string_view kind);
Outcome set_descending(Sheet& sheet, const Id& id, bool is_descending);
Outcome rename_view(Sheet& sheet, const std::string& name);
Outcome delete_view(Sheet& sheet);

}  // namespace tenon::ide::canvas
