#include <algorithm>

#include "engine/eval/row_steps.h"
#include "engine/graph.h"
#include "engine/steps/holding_steps.h"
#include "engine/steps/join_output.h"
#include "engine/steps/ordered_steps.h"
#include "engine/steps/stream_steps.h"
#include "plan/walk.h"

namespace tenon::engine {
namespace {

using plan::Expr;

bool joins_by_hash(const plan::Step& step) {
  const auto* join = std::get_if<plan::Join>(&step.action);
  return join && plan::free_slots(join->input).empty();
}

}  // namespace

void Graph::add_step_tallies(const Expr& query, const std::string& map_label, FlowTally& tally) {
  for (const plan::Step& step : query.steps) {
    tally.steps.emplace_back(tally.trace, step.label, std::string(plan::kind_of(step)), step.at);
  }
  tally.steps.emplace_back(tally.trace, map_label, "map", query.operands[0].at);
}

void Graph::connect_query(const Expr& query, const Owner& owner, FlowTally& tally, Operator& next) {
  StepTally& map_tally = tally.steps[query.steps.size()];
  const Expr& item = query.operands[0];
  const auto map = [this, &item](Batch& batch) {
    const Column& items = evaluate_or_drop(item, batch, context_);
    batch.frame = &batch.frame->with_same_tag(1);
    batch.frame->bind(item_slot, &items);
  };
  Operator* chain = &add<Transform>(map, add<Meter>(map_tally, settings_, next));
  if (Conditions globals = globals_known({&item}); !globals.empty()) {
    chain = &gate(std::move(globals), liveness_.before_map(query), owner.slot_count, map_tally, *chain);
  }
  for (size_t i = query.steps.size(); i-- > 0;) {
    chain = &add<Meter>(tally.steps[i], settings_, *chain);
    if (i > 0) chain = &step(query.steps[i], owner, tally.steps[i], *chain);
  }
  const auto& from = std::get<plan::From>(query.steps[0].action);
  const auto count = [&tally](Batch& batch) { tally.read += batch.size() + batch.bad.size(); };
  connect(from.input, owner, add<Transform>(count, enter(from.item, owner, *chain)));
}

Operator& Graph::enter(const plan::Binder& item, const Owner& owner, Operator& next) {
  const auto bind = [this, &item, slot_count = owner.slot_count](Batch& batch) {
    const Frame& items = *batch.frame;
    batch.frame = &items.with_same_tag(slot_count);
    batch.frame->bind(item.slot, items.find(item_slot));
    if (item.origin == plan::no_slot) return;
    std::vector<Origin> origins;
    for (size_t row = 0; row < items.size(); ++row) origins.push_back(places_.origin_of(items.tag(), row));
    // `origin(x)` does not give the record, which would only take up room.
    for (Origin& origin : origins) origin.record.reset();
    batch.frame->bind(item.origin, &make_origins(batch.arena(), origins, plan::origin_type().fields().size()));
  };
  return add<Transform>(bind, next);
}

StepSetting Graph::setting(const plan::Step& step, const Owner& owner, StepTally& tally) {
  const Room room(budget_, tally.spilled_bytes);
  return {context_,
          places_,
          owner.slot_count,
          liveness_.before(step),
          liveness_.after(step),
          origin_usage_,
          tally,
          owner.follower.empty() ? room : room.unlimited()};
}

Operator& Graph::step(const plan::Step& step, const Owner& owner, StepTally& tally, Operator& next) {
  if (joins_by_hash(step)) return hash_join(step, owner, tally, next);
  Operator& made = std::visit(
      [&]<class Action>(const Action& action) -> Operator& {
        if constexpr (std::is_same_v<Action, plan::From>) {
          return add<LateralJoin>(plan::Join{.item = action.item, .input = action.input}, context_, tally,
                                  settings_.threads, next);
        } else if constexpr (std::is_same_v<Action, plan::Join>) {
          return add<LateralJoin>(action, context_, tally, settings_.threads, next);
        } else if constexpr (std::is_same_v<Action, plan::Group>) {
          if (action.window) return saved(keep(make_window(action, setting(step, owner, tally), next)), owner, tally);
          return keep(make_group(action, setting(step, owner, tally), next));
        } else if constexpr (std::is_same_v<Action, plan::Order>) {
          return keep(make_order(action, setting(step, owner, tally), next));
        } else if constexpr (std::is_same_v<Action, plan::Distinct>) {
          return keep(make_distinct(action, setting(step, owner, tally), next));
        } else if constexpr (std::is_same_v<Action, plan::Limit>) {
          return saved(add<LimitStep>(action, owner.slot_count, context_, tally, next), owner, tally);
        } else if constexpr (std::is_same_v<Action, plan::Running>) {
          return saved(add<RunningStep>(action, context_, next), owner, tally);
        } else if constexpr (std::is_same_v<Action, plan::Extract>) {
          return saved(keep(make_extract(action, setting(step, owner, tally), warn_, next)), owner, tally);
        } else if constexpr (std::is_same_v<Action, plan::Pause>) {
          return add<PauseStep>(action, next);
        } else {
          return add<Transform>([this, &step](Batch& batch) { run_row_step(step, batch, context_); }, next);
        }
      },
      step.action);
  std::vector<const Expr*> expressions;
  plan::for_each_child(step, [&](const Expr& child) { expressions.push_back(&child); });
  Conditions globals = globals_known(expressions);
  return globals.empty() ? made : gate(std::move(globals), liveness_.before(step), owner.slot_count, tally, made);
}

Operator& Graph::hash_join(const plan::Step& step, const Owner& owner, StepTally& tally, Operator& next) {
  const auto& join = std::get<plan::Join>(step.action);
  const auto forget_origins = [](Batch& batch) { batch.frame->set_tag(nullptr); };
  HashJoin& made = keep(make_hash_join(join, liveness_.of_items(join.input), setting(step, owner, tally),
                                       keeps_unmatched_right(join) ? add<Transform>(forget_origins, next) : next));
  Operator& right = enter(join.item, owner, made.right_input());
  connect(join.input, owner, item_gate(globals_known(key_expressions(join.right_keys)), join.input, owner, right));

  std::vector<const Expr*> expressions = key_expressions(join.left_keys);
  if (join.condition) expressions.push_back(&*join.condition);
  Conditions conditions = globals_known(expressions);
  conditions.push_back(&made.is_built());
  return gate(std::move(conditions), liveness_.before(step), owner.slot_count, tally, made);
}

}  // namespace tenon::engine
