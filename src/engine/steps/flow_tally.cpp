#include "engine/steps/flow_tally.h"

namespace tenon::engine {

bool FlowTally::has_rejected_every_row() const {
  // A step that makes more rows of fewer, or one of many, starts a new stretch.
  uint64_t rows = read;
  uint64_t lost = 0;
  for (const StepOutcome& step : outcome().steps) {
    if (step.rows_out > step.rows_in || step.kind == "group") {
      if (rows > 0 && lost >= rows) return true;
      rows = step.rows_out;
      lost = 0;
    } else {
      lost += step.rejected;
    }
  }
  return rows > 0 && lost >= rows;
}

FlowOutcome FlowTally::outcome() const {
  const std::chrono::duration<double> time = end.value_or(Clock::now()) - start;
  FlowOutcome result{
      .read = read, .written = written, .rejected = rejected, .seconds = time.count(), .error = first_reject};
  uint64_t from_input = rejected;
  for (const StepTally& step : steps) {
    result.steps.push_back(step.outcome(result.steps.empty() ? result.read : result.steps.back().rows_out));
    if (result.steps.size() > 1) from_input -= std::min(from_input, result.steps.back().rejected);
  }
  // Those that were bad in a flow that this one reads count for its `from`.
  result.steps.front().rejected = from_input;
  return result;
}

}  // namespace tenon::engine
