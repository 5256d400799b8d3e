#include "plan/fold_groups.h"

#include <algorithm>

#include "plan/build.h"
#include "plan/walk.h"

namespace tenon::plan {
namespace {

/// For `o.a.b`, where the group collects `o`: the same path on one row before the group.
std::optional<Expr> before_group(const Expr& list, const Group& group) {
  if (list.kind == ExprKind::Variable) {
    const auto found = std::ranges::find(group.collected, list.index, &Group::Collected::after);
    if (found == group.collected.end()) return std::nullopt;
    return make_reference(ExprKind::Variable, found->before, found->item, list.at);
  }
  std::optional<Expr> owner = list.kind == ExprKind::Field ? before_group(list.operands[0], group) : std::nullopt;
  if (!owner) return std::nullopt;
  Expr field = make_expression(ExprKind::Field, list.type.item(), list.at, std::move(*owner));
  field.index = list.index;
  return field;
}

bool works_row_by_row(const Step& step) {
  return std::holds_alternative<Where>(step.action) || std::holds_alternative<Let>(step.action) ||
         std::holds_alternative<Require>(step.action);
}

std::optional<Group::Aggregate> as_aggregate(const Expr& list, const Group& group) {
  if (std::optional<Expr> value = before_group(list, group)) return Group::Aggregate{.value = std::move(*value)};
  if (list.kind != ExprKind::Query) return std::nullopt;
  const auto* from = std::get_if<From>(&list.steps[0].action);
  std::optional<Expr> item = from && from->item.origin == no_slot ? before_group(from->input, group) : std::nullopt;
  if (!item || !std::all_of(list.steps.begin() + 1, list.steps.end(), works_row_by_row)) return std::nullopt;

  Expr rest = list;
  rest.steps[0].action = Let{from->item.name, from->item.slot, Expr{}};
  if (!free_slots(rest).empty()) return std::nullopt;
  std::get<Let>(rest.steps[0].action).value = std::move(*item);
  return Group::Aggregate{.steps = std::move(rest.steps), .value = std::move(rest.operands[0])};
}

void replace_with_aggregate(Expr& call, Group::Aggregate aggregate, Group& group, uint32_t& slot_count) {
  aggregate.name = call.name;
  aggregate.at = call.at;
  aggregate.slot = slot_count++;
  aggregate.binding = call.binding;
  call = make_reference(ExprKind::Aggregate, aggregate.slot, call.type, call.at);
  group.aggregates.push_back(std::move(aggregate));
}

void fold_calls(Expr& expression, Group& group, uint32_t& slot_count) {
  if (is_foldable(expression)) {
    if (std::optional<Group::Aggregate> aggregate = as_aggregate(expression.operands[0], group)) {
      return replace_with_aggregate(expression, std::move(*aggregate), group, slot_count);
    }
  }
  for_each_child(expression, [&](Expr& child) { fold_calls(child, group, slot_count); });
}

}  // namespace

bool is_foldable(const Expr& expression) {
  return expression.kind == ExprKind::Call && expression.binding->make_accumulator && expression.operands.size() == 1;
}

void fold_groups(Expr& query, uint32_t& slot_count) {
  // From the last group back, since what a later group collects counts as read.
  for (auto step = query.steps.rbegin(); step != query.steps.rend(); ++step) {
    auto* group = std::get_if<Group>(&step->action);
    if (!group) continue;
    std::set<Slot> read;
    const auto fold = [&](Expr& expression) {
      fold_calls(expression, *group, slot_count);
      read.merge(free_slots(expression));
    };
    for (auto later = step.base(); later != query.steps.end(); ++later) {
      for_each_child(*later, fold);
      if (const auto* next = std::get_if<Group>(&later->action)) {
        for (const Group::Collected& collected : next->collected) read.insert(collected.before);
      }
    }
    fold(query.operands[0]);
    std::erase_if(group->collected, [&](const Group::Collected& collected) { return !read.contains(collected.after); });
  }
}

void fold_stream(Expr& call, uint32_t& slot_count) {
  const Location at = call.at;
  const Slot item = slot_count++;
  Expr input = std::move(call.operands[0]);
  Group group;
  replace_with_aggregate(call, {.value = make_reference(ExprKind::Variable, item, input.type.item(), at)}, group,
                         slot_count);

  const Type results = Type::list(call.type);
  Expr query = make_expression(ExprKind::Query, results, at, std::move(call));
  query.steps.push_back({.at = at, .action = From{{"item", item}, std::move(input)}});
  query.steps.push_back({.at = at, .action = std::move(group)});
  const functions::Argument argument{0, results};
  call = make_call(functions::find_builtin("first")->bind({&argument, 1}).value(), "first", std::move(query));
}

}  // namespace tenon::plan
