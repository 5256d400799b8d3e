#pragma once

#include <string>

#include "engine/eval/evaluate.h"
#include "engine/steps/operator.h"

/// The values that are worked out once for a run: globals, and lists that a flow reads like a source.
namespace tenon::engine {

/// An expression that reads no row.
struct LoneExpression {
  /// One row that many threads may read. A fault is thrown.
  const Column& evaluate(Arena& arena) const;

  const plan::Expr& expression;
  uint32_t slot_count;
  Context& context;
  std::string trace;
};

/// Where a global's value is kept.
struct GlobalValue {
  void set(const Column& value) {
    place = &value;
    is_known = true;
  }

  const Column*& place;
  Arena arena;
  bool is_known = false;
};

class GlobalEvaluation final : public Producer {
 public:
  GlobalEvaluation(LoneExpression value, Conditions conditions, GlobalValue& global)
      : value_(std::move(value)), conditions_(std::move(conditions)), global_(global) {}

  bool is_ready() const override { return all_hold(conditions_); }
  bool waits() const override { return false; }
  void produce(Crew&) override { global_.set(value_.evaluate(global_.arena)); }

 private:
  LoneExpression value_;
  Conditions conditions_;
  GlobalValue& global_;
};

/// Makes a global of all the items that come.
class Collector final : public Sink {
 public:
  Collector(Type item, GlobalValue& global) : item_(std::move(item)), global_(global) {}

  void push(Batch& batch, Worker& worker, bool last) override;
  void finish(Crew& crew) override;

 private:
  Type item_;
  GlobalValue& global_;
  Turnstile turnstile_;
  std::vector<const Column*> parts_;
};

class ListScan final : public Producer {
 public:
  ListScan(LoneExpression list, Conditions conditions, Operator& next)
      : list_(std::move(list)), conditions_(std::move(conditions)), next_(next) {}

  bool is_ready() const override { return all_hold(conditions_); }
  bool waits() const override { return next_.waits(); }
  void produce(Crew& crew) override;

 private:
  LoneExpression list_;
  Conditions conditions_;
  Operator& next_;
};

}  // namespace tenon::engine
