#pragma once

#include <optional>

#include "engine/eval/running.h"
#include "engine/steps/operator.h"
#include "engine/steps/saved_step.h"
#include "engine/steps/tally.h"

/// The steps of a flow that hold no rows, but must see them in order.
namespace tenon::engine {

class LimitStep final : public Link, public SavedStep {
 public:
  LimitStep(const plan::Limit& limit, uint32_t slot_count, Context& context, const StepTally& tally, Operator& next)
      : Link(next), limit_(limit), slot_count_(slot_count), context_(context), tally_(tally) {}

  void push(Batch& batch, Worker& worker, bool last) override;
  bool wants_more() const override { return !met_ && next_.wants_more(); }

  std::string signature() const override { return ""; }
  void save(SavedWriter& saved) override { saved.number(static_cast<int64_t>(taken_)); }
  void load(SavedReader& saved, Worker&) override { taken_ = saved.size(); }

 private:
  uint64_t count(Arena& arena) const;

  const plan::Limit& limit_;
  uint32_t slot_count_;
  Context& context_;
  const StepTally& tally_;
  Turnstile turnstile_;
  std::optional<uint64_t> count_;
  uint64_t taken_ = 0;
  std::atomic<bool> met_ = false;
};

class RunningStep final : public Link, public SavedStep {
 public:
  RunningStep(const plan::Running& running, Context& context, Operator& next)
      : Link(next), running_(running), context_(context) {}

  void push(Batch& batch, Worker& worker, bool last) override;

  std::string signature() const override;
  void save(SavedWriter& saved) override;
  void load(SavedReader& saved, Worker& worker) override;

 private:
  const plan::Running& running_;
  Context& context_;
  Turnstile turnstile_;
  RunningState state_;
};

class PauseStep final : public Link {
 public:
  PauseStep(const plan::Pause& pause, Operator& next) : Link(next), pause_(pause) {}

  void push(Batch& batch, Worker& worker, bool last) override;

 private:
  const plan::Pause& pause_;
  Turnstile turnstile_;
};

}  // namespace tenon::engine
