#include "engine/graph.h"

#include <algorithm>

#include "engine/steps/flow_end.h"
#include "engine/steps/gate.h"
#include "plan/endless.h"
#include "plan/reach.h"
#include "plan/sync.h"
#include "plan/walk.h"

namespace tenon::engine {
namespace {

using plan::Expr;
using plan::ExprKind;

/// What is left when the program itself and the workers' blocks have had theirs.
size_t bytes_for_steps(const Settings& settings) {
  const size_t overhead = (size_t{12} << 20) + settings.threads * (size_t{6} << 20);
  return std::max(settings.memory / 4, settings.memory - std::min(settings.memory, overhead));
}

}  // namespace

Graph::Graph(const plan::Program& program, const std::vector<size_t>& written, Endpoints& endpoints,
             const Settings& settings)
    : program_(program),
      written_(written),
      endpoints_(endpoints),
      settings_(settings),
      liveness_(program, written),
      context_{settings.now, std::vector<const Column*>(program.globals.size())},
      budget_{bytes_for_steps(settings), settings.threads, settings.spill_folder},
      origin_usage_(tag_usage({tag_field::place, tag_field::line})) {
  if (std::ranges::any_of(program.flows, [](const plan::Flow& flow) { return flow.rejects.has_value(); })) {
    origin_usage_.add(tag_usage({tag_field::record}));
  }
}

void Graph::build() {
  endpoints_.share(context_);
  for (const size_t index : written_) flow(index);
}

bool Graph::follows(const Expr& list) const { return endpoints_.follows() && plan::is_endless(program_, list); }

std::vector<SourceScan*> Graph::endless_sources() const {
  std::vector<SourceScan*> endless;
  for (const auto& [index, scan] : sources_) {
    if (scan->is_endless()) endless.push_back(scan);
  }
  return endless;
}

SourceScan& Graph::source(size_t index) {
  SourceScan*& scan = sources_[index];
  const auto open = [this, index] { return endpoints_.open_source(index, liveness_.of_source(index)); };
  const bool is_endless = endpoints_.follows() && plan::is_endless(program_.sources[index].endpoint);
  if (!scan) scan = &add<SourceScan>(program_.sources[index], open, warn_, places_, settings_.threads, is_endless);
  return *scan;
}

Graph::Flow& Graph::flow(size_t index) {
  const auto [place, is_new] = flows_.try_emplace(index);
  Flow& flow = place->second;
  if (!is_new) return flow;
  const plan::Flow& plan = program_.flows[index];
  flow.tally.trace = trace_of(plan);
  add_step_tallies(plan.rows, plan.map_label, flow.tally);

  FlowEnd::Targets targets{.max_rejects = settings_.max_rejects};
  const auto writer = [&](const plan::Target& target, formats::Writer& to) {
    return std::make_unique<TargetWriter>(target, to, settings_.now, settings_.threads);
  };
  if (std::ranges::count(written_, index)) {
    flow.tally.steps.emplace_back(flow.tally.trace, "", "into", plan.into->endpoint.at);
    targets.into = writer(*plan.into, endpoints_.target(index));
  }
  if (plan.rejects) targets.rejects = writer(*plan.rejects, endpoints_.rejects(index));
  auto& end = add<FlowEnd>(std::move(targets), flow.tally, places_, flow.readers);
  flow.is_finished = &end.is_finished();
  const Owner owner{flow.tally.trace, plan.slot_count, &flow, follows(plan.rows) ? plan.name : ""};
  Conditions earlier = earlier_tables_written(index);
  plan::for_each_formula(
      plan, [&](const Expr& formula) { std::ranges::copy(globals_known({&formula}), std::back_inserter(earlier)); });
  const plan::LiveSlots live{{item_slot, {plan.rows.type.item(), Usage::whole()}}};
  connect_query(plan.rows, owner, flow.tally,
                earlier.empty() ? end : gate(std::move(earlier), live, 1, flow.tally.steps.back(), end));
  return flow;
}

/// A database's tables are written in the order declared, since a row may refer to one of an earlier flow. A flow
/// that itself needs a later one cannot be waited for.
Conditions Graph::earlier_tables_written(size_t index) {
  const auto kind_of_database = [&](size_t flow) -> std::string_view {
    const plan::Flow& plan = program_.flows[flow];
    const bool writes_table =
        std::ranges::count(written_, flow) && plan.into->endpoint.format == "table" && !follows(plan.rows);
    return writes_table ? std::string_view(plan.into->endpoint.connection->kind) : "";
  };
  Conditions conditions;
  for (size_t earlier = 0; earlier < index && !kind_of_database(index).empty(); ++earlier) {
    if (kind_of_database(earlier) != kind_of_database(index) ||
        *plan::find_reach(program_, {&earlier, 1}).flows.rbegin() >= index)
      continue;
    conditions.push_back(flow(earlier).is_finished);
  }
  return conditions;
}

FanOut& Graph::streamed_global(size_t index) {
  const auto [place, is_new] = streamed_globals_.try_emplace(index);
  if (!is_new) return place->second;
  const plan::Global& global = program_.globals[index];
  const Owner owner{trace_of(global), global.slot_count};
  const auto insist = [this, &tally = unreported_step(owner, global.value.at)](Batch& batch) {
    fail_on_bad_record(batch, tally, places_);
  };
  connect(global.value, owner, add<Transform>(insist, place->second));
  return place->second;
}

const bool& Graph::global_is_known(size_t index) {
  const auto [place, is_new] = globals_.try_emplace(index, context_.globals[index]);
  GlobalValue& value = place->second;
  const plan::Global& global = program_.globals[index];
  if (is_new && plan::is_streamed(global.value)) {
    streamed_global(index).add(add<Collector>(global.value.type.item(), value));
  } else if (is_new) {
    add<GlobalEvaluation>(LoneExpression{global.value, global.slot_count, context_, trace_of(global)},
                          globals_known({&global.value}), value);
  }
  return value.is_known;
}

Conditions Graph::globals_known(const std::vector<const Expr*>& expressions) {
  std::set<uint32_t> read;
  for (const Expr* expression : expressions) plan::add_globals_read(*expression, read);
  Conditions conditions;
  for (const uint32_t index : read) conditions.push_back(&global_is_known(index));
  return conditions;
}

void Graph::connect(const Expr& list, const Owner& owner, Operator& next) {
  if (list.kind == ExprKind::Global && plan::is_streamed(program_.globals[list.index].value)) {
    streamed_global(list.index).add(next);
  } else if (!plan::is_streamed(list)) {
    add<ListScan>(LoneExpression{list, owner.slot_count, context_, owner.trace}, globals_known({&list}), next);
  } else if (list.kind == ExprKind::Source) {
    source(list.index).readers.add(next);
    if (owner.flow) owner.flow->sources.insert(&source(list.index));
  } else if (list.kind == ExprKind::Flow) {
    flow(list.index).readers.add(next);
  } else if (list.kind == ExprKind::Union) {
    connect_union(list, owner, next);
  } else {
    FlowTally& tally = unreported_.emplace_back(owner.trace);
    add_step_tallies(list, "", tally);
    Owner inner = owner;
    if (!follows(list)) inner.follower.clear();
    connect_query(list, inner, tally, next);
  }
}

void Graph::connect_union(const Expr& list, const Owner& owner, Operator& next) {
  const auto unfinished = std::make_shared<size_t>(list.operands.size());
  Conditions earlier;
  for (const Expr& operand : list.operands) {
    auto& input = add<UnionInput>(unfinished, next);
    connect(operand, owner, item_gate(earlier, operand, owner, input));
    if (!follows(list)) earlier = {&input.is_finished()};
  }
}

Operator& Graph::gate(Conditions conditions, const plan::LiveSlots& live, uint32_t slot_count, StepTally& tally,
                      Operator& next) {
  return add<Gate>(std::move(conditions), BatchCodec(live, slot_count, origin_usage_),
                   Room(budget_, tally.spilled_bytes), next);
}

Operator& Graph::item_gate(Conditions conditions, const Expr& list, const Owner& owner, Operator& next) {
  if (conditions.empty()) return next;
  const plan::LiveSlots live{{item_slot, {list.type.item(), liveness_.of_items(list)}}};
  return gate(std::move(conditions), live, 1, unreported_step(owner, list.at), next);
}

StepTally& Graph::unreported_step(const Owner& owner, Location at) {
  return unreported_.emplace_back().steps.emplace_back(owner.trace, "", "from", at);
}

}  // namespace tenon::engine
