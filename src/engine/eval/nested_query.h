#pragma once

#include "engine/eval/evaluate.h"

namespace tenon::engine {

/// Runs a query inside an expression for all the rows of the frame at once, and gives a list for each.
const Column& evaluate_query(const plan::Expr& query, Frame& frame, Context& context, Faults& faults);

}  // namespace tenon::engine
