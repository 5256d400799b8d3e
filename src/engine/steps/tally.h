#pragma once

#include <atomic>
#include <string>

#include "engine/engine.h"
#include "engine/steps/operator.h"
#include "engine/steps/tag.h"

namespace tenon::engine {

/// What the report and the traces know of one step.
struct StepTally {
  /// `owner` is the trace of the flow.
  StepTally(const std::string& owner, std::string label, std::string kind, Location at);

  /// Counts what leaves the step, and blames it for the bad records that no earlier step is blamed for.
  /// It gets the time since the worker left the step before.
  void meter(Batch& batch, Worker& worker);
  void blame(Batch& batch);
  StepOutcome outcome(uint64_t rows_in) const;

  std::string label;
  std::string kind;
  int line;
  std::string trace;
  std::atomic<uint64_t> rows_out = 0;
  std::atomic<uint64_t> rejected = 0;
  std::atomic<uint64_t> misses = 0;
  std::atomic<uint64_t> spilled_bytes = 0;
  std::atomic<int64_t> nanoseconds = 0;
};

/// Stands after a step.
class Meter final : public Link {
 public:
  Meter(StepTally& tally, const Settings& settings, Operator& next) : Link(next), tally_(tally), settings_(settings) {}

  void push(Batch& batch, Worker& worker, bool last) override;

 private:
  StepTally& tally_;
  const Settings& settings_;
};

/// From the flow through the step to the expression.
std::string whole_trace(const BadRecord& record);
Failure failure_of(const BadRecord& record, Places& places);
/// `outer` is the trace that leads to the fault's own, and may be empty.
Failure failure_of(const Fault& fault, const std::string& outer);
/// Where no row may be bad: throws for the first that is.
void fail_on_bad_record(Batch& batch, StepTally& step, Places& places);

}  // namespace tenon::engine
