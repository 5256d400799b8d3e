#pragma once

#include <functional>
#include <vector>

#include "engine/eval/batch.h"
#include "engine/work/crew.h"

namespace tenon::engine {

/// Between flows, rows travel as whole items, in frames with only this slot.
inline constexpr plan::Slot item_slot = 0;

/// One stage of a flow.
class Operator {
 public:
  virtual ~Operator() = default;
  /// Called by many workers at once. A block may come as several batches, and always ends with one that is `last`,
  /// even if that is empty. An operator hands on either every block of a pass or none.
  virtual void push(Batch& batch, Worker& worker, bool last) = 0;
  /// Called once, between passes, after all input.
  virtual void finish(Crew& crew) = 0;
  /// False once further input can change nothing.
  virtual bool wants_more() const = 0;
  /// Whether input that came now would have to be set aside somewhere.
  virtual bool waits() const = 0;
};

/// An operator with one other after it.
class Link : public Operator {
 public:
  explicit Link(Operator& next) : next_(next) {}

  void finish(Crew& crew) override { next_.finish(crew); }
  bool wants_more() const override { return next_.wants_more(); }
  bool waits() const override { return next_.waits(); }

 protected:
  std::function<bool()> next_wants_more() const {
    return [this] { return next_.wants_more(); };
  }
  /// For an operator that holds its rows back: the bad records do not wait with them.
  void pass_bad_records(Batch& batch, Worker& worker, bool last);

  Operator& next_;
};

/// An operator that takes all its input and hands nothing on.
class Sink : public Operator {
 public:
  bool wants_more() const override { return true; }
  bool waits() const override { return false; }
};

/// Changes each batch by itself, in any order.
class Transform final : public Link {
 public:
  Transform(std::function<void(Batch&)> change, Operator& next) : Link(next), change_(std::move(change)) {}

  void push(Batch& batch, Worker& worker, bool last) override {
    change_(batch);
    next_.push(batch, worker, last);
  }

 private:
  std::function<void(Batch&)> change_;
};

/// Gives the rows of a source or flow to all that read it.
class FanOut final : public Operator {
 public:
  void add(Operator& reader) { readers_.push_back(&reader); }

  void push(Batch& batch, Worker& worker, bool last) override;
  void finish(Crew& crew) override;
  bool wants_more() const override;
  bool waits() const override;

 private:
  std::vector<Operator*> readers_;
};

/// Where rows start. The run calls each once.
class Producer {
 public:
  virtual ~Producer() = default;
  virtual bool is_ready() const = 0;
  virtual bool waits() const = 0;
  virtual void produce(Crew& crew) = 0;
};

/// Any thread may call it.
using Warn = std::function<void(const std::string& message)>;

/// Flags that turn true between passes.
using Conditions = std::vector<const bool*>;
bool all_hold(const Conditions& conditions);

Batch batch_of_items(Arena& arena, const Column& items, const Column* tag);

}  // namespace tenon::engine
