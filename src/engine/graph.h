#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>

#include "engine/engine.h"
#include "engine/steps/flow_tally.h"
#include "engine/steps/saved_step.h"
#include "engine/steps/source_scan.h"
#include "engine/steps/step_setting.h"
#include "engine/steps/values_once.h"

namespace tenon::engine {

/// The operators of one run. It makes those that the written flows need, from the targets back to the sources.
class Graph {
 public:
  struct Flow {
    FlowTally tally;
    FanOut readers;
    /// The sources that its own steps read.
    std::set<const SourceScan*> sources;
    const bool* is_finished = nullptr;
  };

  Graph(const plan::Program& program, const std::vector<size_t>& written, Endpoints& endpoints,
        const Settings& settings);

  void build();
  const std::vector<Producer*>& producers() const { return producers_; }
  const std::map<size_t, Flow>& flows() const { return flows_; }
  std::vector<SourceScan*> endless_sources() const;
  SavedSteps& saved_steps() { return saved_steps_; }
  const SavedSteps& saved_steps() const { return saved_steps_; }
  void set_now(int64_t now) { context_.now = now; }

 private:
  /// The flow or global that an expression stands in.
  struct Owner {
    std::string trace;
    uint32_t slot_count;
    Flow* flow = nullptr;
    /// The name of the flow, if these are rows that never end.
    std::string follower;
  };

  template <class Node>
  Node& keep(std::unique_ptr<Node> node) {
    Node& kept = *node;
    nodes_.push_back(std::move(node));
    if constexpr (std::is_base_of_v<Producer, Node>) producers_.push_back(&kept);
    return kept;
  }
  template <class Node, class... Arguments>
  Node& add(Arguments&&... arguments) {
    return keep(std::make_unique<Node>(std::forward<Arguments>(arguments)...));
  }

  // In graph.cpp: sources, flows and globals, each made once.
  bool follows(const plan::Expr& list) const;
  SourceScan& source(size_t index);
  Flow& flow(size_t index);
  Conditions earlier_tables_written(size_t index);
  FanOut& streamed_global(size_t index);
  const bool& global_is_known(size_t index);
  Conditions globals_known(const std::vector<const plan::Expr*>& expressions);
  /// Sends the items of a list to `next`.
  void connect(const plan::Expr& list, const Owner& owner, Operator& next);
  void connect_union(const plan::Expr& list, const Owner& owner, Operator& next);
  Operator& gate(Conditions conditions, const plan::LiveSlots& live, uint32_t slot_count, StepTally& tally,
                 Operator& next);
  Operator& item_gate(Conditions conditions, const plan::Expr& list, const Owner& owner, Operator& next);
  StepTally& unreported_step(const Owner& owner, Location at);

  // In graph_steps.cpp: the steps of a query.
  static void add_step_tallies(const plan::Expr& query, const std::string& map_label, FlowTally& tally);
  void connect_query(const plan::Expr& query, const Owner& owner, FlowTally& tally, Operator& next);
  Operator& enter(const plan::Binder& item, const Owner& owner, Operator& next);
  Operator& step(const plan::Step& step, const Owner& owner, StepTally& tally, Operator& next);
  Operator& hash_join(const plan::Step& step, const Owner& owner, StepTally& tally, Operator& next);
  template <class Step>
  Step& saved(Step& step, const Owner& owner, const StepTally& tally) {
    if (!owner.follower.empty()) saved_steps_.add(owner.follower, tally.kind, step);
    return step;
  }
  StepSetting setting(const plan::Step& step, const Owner& owner, StepTally& tally);

  const plan::Program& program_;
  std::vector<size_t> written_;
  Endpoints& endpoints_;
  const Settings& settings_;
  plan::Liveness liveness_;
  Context context_;
  Places places_;
  Budget budget_;
  Usage origin_usage_;
  SavedSteps saved_steps_;
  std::mutex warning_mutex_;
  Warn warn_ = [this](const std::string& message) {
    const std::lock_guard lock(warning_mutex_);
    endpoints_.warn(message);
  };

  std::map<size_t, SourceScan*> sources_;
  std::map<size_t, Flow> flows_;
  std::map<size_t, FanOut> streamed_globals_;
  std::map<size_t, GlobalValue> globals_;
  std::deque<FlowTally> unreported_;
  std::vector<std::shared_ptr<void>> nodes_;
  std::vector<Producer*> producers_;
};

}  // namespace tenon::engine
