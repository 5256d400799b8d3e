#pragma once

#include <chrono>
#include <deque>
#include <optional>

#include "engine/steps/tally.h"

namespace tenon::engine {

/// What the report knows of one flow. A top-level `let`, or a query that is a flow's input, has one that is not
/// reported.
struct FlowTally {
  using Clock = std::chrono::steady_clock;

  /// Whether some stretch of the flow had rows, and rejected all of them.
  bool has_rejected_every_row() const;
  FlowOutcome outcome() const;

  std::string trace;
  /// In their order.
  std::deque<StepTally> steps;
  std::atomic<uint64_t> read = 0;
  std::atomic<uint64_t> written = 0;
  uint64_t rejected = 0;
  std::optional<Failure> first_reject;
  Clock::time_point start = Clock::now();
  std::optional<Clock::time_point> end;
};

}  // namespace tenon::engine
