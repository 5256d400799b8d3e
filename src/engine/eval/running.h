#pragma once

#include <vector>

#include "engine/eval/batch.h"
#include "engine/eval/evaluate.h"

namespace tenon::engine {

/// What `row_number()` and its like remember from one batch of a flow to the next: a value for each entry.
using RunningState = std::vector<Value>;

/// For a flow. Batches come in order.
void run_running(const plan::Running& step, Batch& batch, Context& context, RunningState& state);

/// For a nested query, which starts afresh wherever `owners` changes.
void run_running(const plan::Running& step, Batch& batch, Context& context, const int64_t* owners);

}  // namespace tenon::engine
