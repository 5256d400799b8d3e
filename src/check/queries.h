#pragma once

#include "check/frame.h"

namespace tenon::check {

/// The steps and `map` of a Query or Flow, as a `Query` expression.
Expr check_query(Frame& frame, const Node& node);

/// A query whose steps are being checked. Its names are the frame's from `first_name` on.
struct Chain {
  Frame& frame;
  size_t first_name;
  std::vector<plan::Step> steps;
};

/// Checks each step of the node but its `map`, and leaves the names that they bind in the frame.
void check_steps(Chain& chain, const Node& node);
/// Ends the chain with `row` as its `map`, and takes its names out of the frame.
Expr finish_chain(Chain chain, Expr row, Location at);

}  // namespace tenon::check
