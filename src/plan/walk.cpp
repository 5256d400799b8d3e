#include "plan/walk.h"

#include <algorithm>

namespace tenon::plan {
namespace {

using Visit = std::function<void(Expr&)>;

void visit_parts(From& from, const Visit& visit) { visit(from.input); }
void visit_parts(Where& where, const Visit& visit) { visit(where.condition); }
void visit_parts(Let& let, const Visit& visit) { visit(let.value); }
void visit_parts(Limit& limit, const Visit& visit) { visit(limit.count); }
void visit_parts(Distinct& distinct, const Visit& visit) { std::ranges::for_each(distinct.keys, visit); }
void visit_parts(Order& order, const Visit& visit) { std::ranges::for_each(order.keys, visit, &Order::Key::value); }
void visit_parts(Pause&, const Visit&) {}

void visit_parts(Require& require, const Visit& visit) {
  visit(require.condition);
  visit(require.message);
}

void visit_parts(Join& join, const Visit& visit) {
  visit(join.input);
  std::ranges::for_each(join.left_keys, visit);
  std::ranges::for_each(join.right_keys, visit);
  if (join.condition) visit(*join.condition);
}

void visit_parts(Extract& extract, const Visit& visit) {
  for (Extract::Part& part : extract.parts) {
    visit(part.value);
    if (part.condition) visit(*part.condition);
    visit(part.time);
    std::ranges::for_each(part.equalities, visit, &Extract::Equality::earlier);
    std::ranges::for_each(part.equalities, visit, &Extract::Equality::own);
  }
}

void visit_parts(Group& group, const Visit& visit) {
  if (group.window) visit(group.window->time);
  std::ranges::for_each(group.keys, visit, &Let::value);
  for (Group::Aggregate& aggregate : group.aggregates) {
    for (Step& step : aggregate.steps) for_each_child(step, visit);
    visit(aggregate.value);
  }
}

void visit_parts(Running& running, const Visit& visit) {
  for (Running::Entry& entry : running.entries) {
    if (entry.value) visit(*entry.value);
  }
}

void collect_slots(const Expr& expression, std::set<Slot>& read, std::set<Slot>& bound) {
  if (expression.kind == ExprKind::Variable || expression.kind == ExprKind::Aggregate) read.insert(expression.index);
  if (expression.kind == ExprKind::Let) bound.insert(expression.index);
  for (const Step& step : expression.steps) {
    for (const Slot slot : bound_slots(step)) bound.insert(slot);
  }
  for_each_child(expression, [&](const Expr& child) { collect_slots(child, read, bound); });
}

bool starts_at_relation(const Expr& expression) {
  if (expression.kind == ExprKind::Union) return std::ranges::any_of(expression.operands, starts_at_relation);
  if (expression.kind != ExprKind::Query)
    return expression.kind == ExprKind::Source || expression.kind == ExprKind::Flow;
  const auto* from = std::get_if<From>(&expression.steps.front().action);
  return from && starts_at_relation(from->input);
}

}  // namespace

void for_each_child(Step& step, const Visit& visit) {
  std::visit([&](auto& action) { visit_parts(action, visit); }, step.action);
}

void for_each_child(Expr& expression, const Visit& visit) {
  for (Step& step : expression.steps) for_each_child(step, visit);
  std::ranges::for_each(expression.operands, visit);
}

void for_each_child(const Step& step, const std::function<void(const Expr&)>& visit) {
  for_each_child(const_cast<Step&>(step), Visit(std::cref(visit)));
}

void for_each_child(const Expr& expression, const std::function<void(const Expr&)>& visit) {
  for_each_child(const_cast<Expr&>(expression), Visit(std::cref(visit)));
}

std::string_view kind_of(const Step& step) {
  static constexpr std::string_view joins[] = {"join",      "left join", "right join", "full join",
                                               "semi join", "anti join", "lookup",     "nest"};
  static constexpr std::string_view kinds[] = {"from",  "join",  "where",    "let",     "require", "limit",
                                               "group", "order", "distinct", "running", "pause",   "extract"};
  static_assert(std::size(kinds) == std::variant_size_v<decltype(step.action)>);
  const auto* join = std::get_if<Join>(&step.action);
  return join ? joins[static_cast<size_t>(join->kind)] : kinds[step.action.index()];
}

std::vector<Slot> bound_slots(const Step& step) {
  std::vector<Slot> slots;
  if (const auto* from = std::get_if<From>(&step.action)) {
    slots = {from->item.slot, from->item.origin};
  } else if (const auto* join = std::get_if<Join>(&step.action)) {
    slots = {join->item.slot, join->item.origin, join->matches};
  } else if (const auto* let = std::get_if<Let>(&step.action)) {
    slots = {let->slot};
  } else if (const auto* running = std::get_if<Running>(&step.action)) {
    for (const Running::Entry& entry : running->entries) slots.push_back(entry.slot);
  } else if (const auto* extract = std::get_if<Extract>(&step.action)) {
    for (const Extract::Part& part : extract->parts) slots.push_back(part.slot);
  } else if (const auto* group = std::get_if<Group>(&step.action)) {
    for (const Let& key : group->keys) slots.push_back(key.slot);
    for (const Group::Collected& collected : group->collected) slots.push_back(collected.after);
    for (const Group::Aggregate& aggregate : group->aggregates) {
      slots.push_back(aggregate.slot);
      for (const Step& inner : aggregate.steps) std::ranges::copy(bound_slots(inner), std::back_inserter(slots));
    }
  }
  std::erase(slots, no_slot);
  return slots;
}

std::set<Slot> free_slots(const Expr& expression) {
  std::set<Slot> read;
  std::set<Slot> bound;
  collect_slots(expression, read, bound);
  std::erase_if(read, [&](Slot slot) { return bound.contains(slot); });
  return read;
}

void add_globals_read(const Expr& expression, std::set<uint32_t>& globals) {
  if (expression.kind == ExprKind::Global) globals.insert(expression.index);
  for_each_child(expression, [&](const Expr& child) { add_globals_read(child, globals); });
}

bool is_streamed(const Expr& expression) { return starts_at_relation(expression) && free_slots(expression).empty(); }

}  // namespace tenon::plan
