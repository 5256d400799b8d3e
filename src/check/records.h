#pragma once

#include "check/frame.h"

namespace tenon::check {

Expr check_record(Frame& frame, const Node& node);
Expr check_field(Frame& frame, const Node& node);
Expr check_without(Frame& frame, const Node& call);
Expr check_rename(Frame& frame, const Node& call);

/// Field `index` of a record, or of lists of records.
Expr make_field(Frame& frame, Expr owner, size_t index, Location at);
Expr make_record(std::vector<std::pair<std::string, Expr>> members, Location at);

}  // namespace tenon::check
