#pragma once

#include "engine/eval/joiner.h"
#include "engine/steps/operator.h"
#include "engine/steps/tally.h"

namespace tenon::engine {

/// Hands on what a join yields for a batch, a piece at a time, with the batch's bad records in their places.
class JoinOutput {
 public:
  JoinOutput(const plan::Join& join, Context& context, StepTally& tally, size_t threads)
      : join_(join), context_(context), tally_(tally), scratch_(threads) {}

  void yield(Batch& left, Candidates& candidates, uint8_t* matched, Operator& next, Worker& worker, bool last);

 private:
  const plan::Join& join_;
  Context& context_;
  StepTally& tally_;
  PerWorker<Arena> scratch_;
};

/// A join, or a second `from`, whose list depends on the row.
class LateralJoin final : public Link {
 public:
  LateralJoin(plan::Join join, Context& context, StepTally& tally, size_t threads, Operator& next);

  void push(Batch& batch, Worker& worker, bool last) override;

 private:
  plan::Join join_;
  Context& context_;
  JoinOutput output_;
};

}  // namespace tenon::engine
