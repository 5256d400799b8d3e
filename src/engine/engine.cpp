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

std::optional<Failure> run_graph(Graph& graph, const Settings& settings) {
  try {
    graph.build();
    Crew crew(settings.threads, settings.interrupted);
    run_producers(graph.producers(), crew);
    return std::nullopt;
  } catch (const Failure& failure) {
    return failure;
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

}  // namespace

Outcome execute(const plan::Program& program, const std::vector<size_t>& flows, Endpoints& endpoints,
                const Settings& settings) {
  Graph graph(program, flows, endpoints, settings);
  Outcome outcome{.failure = run_graph(graph, settings)};
  for (const auto& [index, flow] : graph.flows()) {
    FlowOutcome& result = outcome.flows.emplace_back(flow.tally.outcome());
    result.flow = index;
    for (const SourceScan* source : flow.sources) result.skipped += source->skipped();
    if (!outcome.failure || !has_stopped(*outcome.failure, flow, graph)) continue;
    result.error = outcome.failure;
    if (result.error->trace.empty()) result.error->trace = flow.tally.trace;
  }
  return outcome;
}

Value evaluate_constant(const plan::Expr& expression, uint32_t slot_count, int64_t now) {
  Context context{now};
  Arena arena;
  return {expression.type, LoneExpression{expression, slot_count, context}.evaluate(arena), 0};
}

}  // namespace tenon::engine
