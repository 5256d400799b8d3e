#include "plan/liveness.h"

#include <ranges>

#include "plan/sync.h"
#include "plan/walk.h"

namespace tenon::plan {
namespace {

using Definition = std::pair<ExprKind, uint32_t>;

/// Lists flows and globals after all that they read.
class DefinitionOrder {
 public:
  explicit DefinitionOrder(const Program& program) : program_(program) {}

  void add(Definition definition) {
    if (!seen_.insert(definition).second) return;
    add_read_by(body(definition));
    if (definition.first == ExprKind::Flow)
      for_each_formula(program_.flows[definition.second], [&](const Expr& formula) { add_read_by(formula); });
    order.push_back(definition);
  }

  const Expr& body(Definition definition) const {
    const auto [kind, index] = definition;
    return kind == ExprKind::Flow ? program_.flows[index].rows : program_.globals[index].value;
  }

  std::vector<Definition> order;

 private:
  void add_read_by(const Expr& expression) {
    if (expression.kind == ExprKind::Flow || expression.kind == ExprKind::Global)
      add({expression.kind, expression.index});
    for_each_child(expression, [&](const Expr& child) { add_read_by(child); });
  }

  const Program& program_;
  std::set<Definition> seen_;
};

void mark(LiveSlots& live, Slot slot, const Type& type, const Usage& usage) {
  live.try_emplace(slot, Needed{type}).first->second.usage.add(usage);
}

/// Going backwards, a slot is dead above the place that binds it.
Usage take(LiveSlots& live, Slot slot) {
  auto node = live.extract(slot);
  return node ? std::move(node.mapped().usage) : Usage();
}

bool may_hold_rows(const Step& step) {
  std::set<uint32_t> globals;
  for_each_child(step, [&](const Expr& child) { add_globals_read(child, globals); });
  return !globals.empty() || std::holds_alternative<Join>(step.action) || std::holds_alternative<Group>(step.action) ||
         std::holds_alternative<Order>(step.action) || std::holds_alternative<Distinct>(step.action) ||
         std::holds_alternative<Extract>(step.action);
}

}  // namespace

Type aggregate_slot_type(const Type& result) { return Type::record({{"value", result}, {"fault", Kind::Bytes}}); }

Liveness::Liveness(const Program& program, const std::vector<size_t>& written_flows)
    : sources_(program.sources.size()), flows_(program.flows.size()), globals_(program.globals.size()) {
  DefinitionOrder definitions(program);
  for (const size_t flow : written_flows) {
    flows_[flow] = Usage::whole();
    definitions.add({ExprKind::Flow, static_cast<uint32_t>(flow)});
  }
  for (const Definition& definition : definitions.order | std::views::reverse) {
    if (definition.first == ExprKind::Flow) {
      LiveSlots in_rules;
      for_each_formula(program.flows[definition.second],
                       [&](const Expr& formula) { need(formula, Usage::whole(), in_rules); });
    }
    LiveSlots live;
    need(definitions.body(definition), (definition.first == ExprKind::Flow ? flows_ : globals_)[definition.second],
         live);
  }
}

void Liveness::need(const Expr& expression, Usage usage, LiveSlots& live) {
  // Even a value that nothing reads is worked out, for its errors.
  usage.add(Usage::outline());
  if (expression.type.is(Kind::List)) items_[&expression].add(usage);
  const std::vector<Expr>& operands = expression.operands;
  switch (expression.kind) {
    case ExprKind::Variable:
      return mark(live, expression.index, expression.type, usage);
    case ExprKind::Aggregate:
      return mark(live, expression.index, aggregate_slot_type(expression.type), Usage::whole());
    case ExprKind::Global:
      return globals_[expression.index].add(usage);
    case ExprKind::Source:
      return sources_[expression.index].add(usage);
    case ExprKind::Flow:
      return flows_[expression.index].add(usage);
    case ExprKind::Field:
      return need(operands[0], Usage::of_field(expression.index, usage), live);
    case ExprKind::Record:
      for (size_t i = 0; i < operands.size(); ++i) need(operands[i], usage.field(i), live);
      return;
    case ExprKind::Let:
      need(operands[1], usage, live);
      return need(operands[0], take(live, expression.index), live);
    case ExprKind::Query:
      need(operands[0], usage, live);
      maps_[&expression] = live;
      return need_steps(expression.steps, live);
    case ExprKind::Call:
    case ExprKind::Apply:
      usage = expression.binding && expression.binding->reads_outline_only ? Usage::outline() : Usage::whole();
      [[fallthrough]];
    default:
      for (const Expr& operand : operands) need(operand, usage, live);
  }
}

void Liveness::need_steps(const std::vector<Step>& steps, LiveSlots& live) {
  for (const Step& step : steps | std::views::reverse) {
    const bool remember = may_hold_rows(step);
    if (remember) steps_[&step].after = live;
    need_step(step, live);
    if (remember) steps_[&step].before = live;
  }
}

void Liveness::need_step(const Step& step, LiveSlots& live) {
  if (const auto* from = std::get_if<From>(&step.action)) {
    take(live, from->item.origin);
    need(from->input, take(live, from->item.slot), live);
  } else if (const auto* let = std::get_if<Let>(&step.action)) {
    need(let->value, take(live, let->slot), live);
  } else if (const auto* running = std::get_if<Running>(&step.action)) {
    for (const Running::Entry& entry : running->entries | std::views::reverse) {
      const Usage usage = take(live, entry.slot);
      if (entry.value) need(*entry.value, usage, live);
    }
  } else if (const auto* join = std::get_if<Join>(&step.action)) {
    need_join(*join, live);
  } else if (const auto* group = std::get_if<Group>(&step.action)) {
    need_group(*group, live);
  } else {
    for_each_child(step, [&](const Expr& child) { need(child, Usage::whole(), live); });
    for (const Slot slot : bound_slots(step)) take(live, slot);
  }
}

void Liveness::need_join(const Join& join, LiveSlots& live) {
  if (join.condition) need(*join.condition, Usage::whole(), live);
  for (const Expr& key : join.left_keys) need(key, Usage::whole(), live);
  for (const Expr& key : join.right_keys) need(key, Usage::whole(), live);
  Usage usage = take(live, join.item.slot);
  usage.add(take(live, join.matches));
  take(live, join.item.origin);
  need(join.input, usage, live);
}

void Liveness::need_group(const Group& group, LiveSlots& live) {
  if (group.window) need(group.window->time, Usage::whole(), live);
  for (const Group::Collected& collected : group.collected) {
    if (const Usage usage = take(live, collected.after); usage.used())
      mark(live, collected.before, collected.item, usage);
  }
  for (const Group::Aggregate& aggregate : group.aggregates) {
    take(live, aggregate.slot);
    need(aggregate.value, aggregate.binding->reads_outline_only ? Usage::outline() : Usage::whole(), live);
    need_steps(aggregate.steps, live);
  }
  for (const Let& key : group.keys) {
    take(live, key.slot);
    need(key.value, Usage::whole(), live);
  }
}

}  // namespace tenon::plan
