#include "engine/engine.h"

#include <algorithm>

#include "engine/graph.h"

namespace tenon::engine {
namespace {

/// Runs each producer once it is ready, and first those whose rows would not have to wait on disk.
void run_producers(std::vector<Producer*> pending, Crew& crew) {
  for (;;) {
    auto next = std::ranges::find_if(pending, [](Producer* each) { return each->is_ready() && !each->waits(); });
    if (next == pending.end()) next = std::ranges::find_if(pending, &Producer::is_ready);
    if (next == pending.end()) return;
    Producer& producer = **next;
    pending.erase(next);
    producer.produce(crew);
  }
}

/// A failure that names no flow has stopped all that had not ended.
bool has_stopped(const Failure& failure, const Graph::Flow& flow, const Graph& graph) {
  const auto is_named = [&](const Graph::Flow& each) { return failure.trace.starts_with(each.tally.trace); };
  if (is_named(flow)) return true;
  const bool other_is_to_blame = std::ranges::any_of(graph.flows(), [&](const auto& entry) {
    return is_named(entry.second) && entry.second.tally.steps.back().kind == "into";
  });
  return !flow.tally.end && !other_is_to_blame;
}

class Execution final : public Paused {
 public:
  Execution(const plan::Program& program, const std::vector<size_t>& flows, Endpoints& endpoints,
            const Settings& settings)
      : graph_(program, flows, endpoints, settings),
        endpoints_(endpoints),
        crew_(settings.threads, settings.interrupted) {}

  void run() {
    try {
      graph_.build();
      endless_ = graph_.endless_sources();
      if (!endless_.empty()) graph_.saved_steps().load(endpoints_.saved_steps(), crew_);
      run_producers(graph_.producers(), crew_);
      if (!endless_.empty()) follow();
    } catch (const Failure& failure) {
      failure_ = failure;
    }
  }

  std::string save_steps() const override { return graph_.saved_steps().save(); }
  size_t waiting() const override { return graph_.saved_steps().waiting(); }
  bool is_complete() const override {
    return std::ranges::none_of(endless_, [](const SourceScan* source) { return source->readers.wants_more(); });
  }

  Outcome outcome() const override {
    Outcome outcome{.failure = failure_};
    for (const auto& [index, flow] : graph_.flows()) {
      FlowOutcome& result = outcome.flows.emplace_back(flow.tally.outcome());
      result.flow = index;
      for (const SourceScan* source : flow.sources) result.skipped += source->skipped();
      if (!failure_ || !has_stopped(*failure_, flow, graph_)) continue;
      result.error = failure_;
      if (result.error->trace.empty()) result.error->trace = flow.tally.trace;
    }
    return outcome;
  }

 private:
  void follow() {
    for (SourceScan* source : endless_) source->open();
    while (const std::optional<int64_t> now = endpoints_.next_round(*this)) {
      graph_.set_now(*now);
      for (SourceScan* source : endless_) source->scan(crew_);
      if (!is_complete()) continue;
      for (SourceScan* source : endless_) source->readers.finish(crew_);
    }
  }

  Graph graph_;
  Endpoints& endpoints_;
  Crew crew_;
  std::vector<SourceScan*> endless_;
  std::optional<Failure> failure_;
};

}  // namespace

Outcome execute(const plan::Program& program, const std::vector<size_t>& flows, Endpoints& endpoints,
                const Settings& settings) {
  Execution execution(program, flows, endpoints, settings);
  execution.run();
  Outcome outcome = execution.outcome();
  if (!outcome.failure) endpoints.conclude(outcome);
  return outcome;
}

Value evaluate_constant(const plan::Expr& expression, uint32_t slot_count, int64_t now) {
  Context context{now};
  Arena arena;
  return {expression.type, LoneExpression{expression, slot_count, context}.evaluate(arena), 0};
}

}  // namespace tenon::engine
