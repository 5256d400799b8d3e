#pragma once

#include "plan/expression.h"

namespace tenon::plan {

/// Whether it is a call of `sum` or its like.
bool is_foldable(const Expr& expression);

/// Turns `sum` and its like over the names that a query's groups collect into aggregates, and drops the lists that
/// nothing reads afterwards.
void fold_groups(Expr& query, uint32_t& slot_count);

/// Rewrites a foldable call on a streamed list as `first` of a query that folds the rows as they arrive.
void fold_stream(Expr& call, uint32_t& slot_count);

}  // namespace tenon::plan
