#pragma once

#include <memory>
#include <optional>

#include "engine/steps/batch_codec.h"

namespace tenon::engine {

/// Lets rows pass once what they need is there: a join's right input, a global, or an earlier input of a union. Rows
/// that come before that wait in a spool, so that no source is read twice.
class Gate final : public Link, public Producer {
 public:
  Gate(Conditions conditions, BatchCodec codec, const Room& room, Operator& next);

  void push(Batch& batch, Worker& worker, bool last) override;
  void finish(Crew& crew) override;
  bool waits() const override { return !all_hold(conditions_) || next_.waits(); }

  bool is_ready() const override { return has_all_input_ && all_hold(conditions_); }
  void produce(Crew& crew) override;

 private:
  bool is_open() const { return !holds_rows_ && all_hold(conditions_); }

  Conditions conditions_;
  BatchCodec codec_;
  Turnstile turnstile_;
  std::optional<SpillFile> file_;
  Spool spool_;
  std::atomic<bool> holds_rows_ = false;
  bool has_all_input_ = false;
};

/// One input of a union. Only the last to finish finishes the next operator.
class UnionInput final : public Link {
 public:
  UnionInput(std::shared_ptr<size_t> unfinished, Operator& next) : Link(next), unfinished_(std::move(unfinished)) {}

  void push(Batch& batch, Worker& worker, bool last) override { next_.push(batch, worker, last); }
  void finish(Crew& crew) override {
    finished_ = true;
    if (--*unfinished_ == 0) next_.finish(crew);
  }
  const bool& is_finished() const { return finished_; }

 private:
  std::shared_ptr<size_t> unfinished_;
  bool finished_ = false;
};

}  // namespace tenon::engine
