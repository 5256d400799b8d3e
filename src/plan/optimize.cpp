#include "plan/optimize.h"

#include <fmt/format.h>
#include <algorithm>
#include <map>

#include "functions/membership.h"
#include "plan/build.h"
#include "plan/fold_groups.h"
#include "plan/join_keys.h"
#include "plan/sync.h"
#include "plan/walk.h"

namespace tenon::plan {
namespace {

/// `from x in all where x.key == y` finds its rows by hash, as a join does.
void join_instead_of_from(std::vector<Step>& steps, size_t position) {
  const From& from = std::get<From>(steps[position].action);
  Join join{.item = from.item, .input = from.input};
  const bool has_next = position + 1 < steps.size() && steps[position + 1].label.empty();
  if (const auto* where = has_next ? std::get_if<Where>(&steps[position + 1].action) : nullptr) {
    Join keyed = join;
    keyed.condition = where->condition;
    extract_keys(keyed);
    if (!keyed.left_keys.empty()) {
      join.condition = where->condition;
      steps.erase(steps.begin() + static_cast<ptrdiff_t>(position) + 1);
    }
  }
  steps[position].action = std::move(join);
}

void keep_top_rows(std::vector<Step>& steps) {
  for (size_t i = 0; i + 1 < steps.size(); ++i) {
    auto* order = std::get_if<Order>(&steps[i].action);
    const auto* limit = std::get_if<Limit>(&steps[i + 1].action);
    if (!order || !limit || limit->count.kind != ExprKind::Constant || limit->count.constant.is_null()) continue;
    if (limit->count.constant.as_int() > 0) order->top = limit->count.constant.as_int();
  }
}

class Optimizer {
 public:
  explicit Optimizer(Program& program) : program_(program), declared_globals_(program.globals.size()) {}

  void run() {
    for (Flow& flow : program_.flows) {
      trace_ = trace_of(flow);
      within(flow.slot_count, [&] {
        stream(flow.rows);
        for_each_formula(flow, [&](Expr& formula) { value(formula); });
      });
    }
    for (Global& global : program_.globals) {
      trace_ = trace_of(global);
      within(global.slot_count, [&] { input(global.value); });
    }
    std::ranges::move(hoisted_, std::back_inserter(program_.globals));
  }

 private:
  void within(uint32_t& slot_count, const std::function<void()>& rewrite) {
    uint32_t* outer = std::exchange(slot_count_, &slot_count);
    rewrite();
    slot_count_ = outer;
  }

  /// An input of a flow, which arrives block by block if it can.
  void input(Expr& list) {
    stream_field(list);
    is_streamed(list) ? stream(list) : value(list);
  }

  /// `orders.total` becomes `from o in orders map o.total`, which needs no list of the orders.
  void stream_field(Expr& field) {
    if (field.kind != ExprKind::Field || !field.type.is(Kind::List)) return;
    stream_field(field.operands[0]);
    if (!is_streamed(field.operands[0])) return;
    const Slot item = (*slot_count_)++;
    Expr list = std::exchange(field.operands[0],
                              make_reference(ExprKind::Variable, item, field.operands[0].type.item(), field.at));
    const Type type = std::exchange(field.type, Type(field.type.item()));
    const Location at = field.at;
    field = make_expression(ExprKind::Query, type, at, std::move(field));
    field.steps.push_back({.at = at, .action = From{{"item", item}, std::move(list)}});
  }

  void stream(Expr& list) {
    if (list.kind == ExprKind::Union) std::ranges::for_each(list.operands, [&](Expr& operand) { input(operand); });
    if (list.kind != ExprKind::Query) return;
    fold_groups(list, *slot_count_);
    keep_top_rows(list.steps);
    for (size_t i = 0; i < list.steps.size(); ++i) {
      const auto* from = std::get_if<From>(&list.steps[i].action);
      if (i > 0 && from && free_slots(from->input).empty() && !is_constant_list(from->input)) {
        join_instead_of_from(list.steps, i);
      }
      auto* join = std::get_if<Join>(&list.steps[i].action);
      const Expr* streamed_input = i == 0 ? &from->input : join ? &join->input : nullptr;
      for_each_child(list.steps[i], [&](Expr& child) { &child == streamed_input ? input(child) : value(child); });
      if (join && free_slots(join->input).empty()) extract_keys(*join);
    }
    value(list.operands[0]);
  }

  static bool is_constant_list(const Expr& list) {
    return list.kind == ExprKind::Constant || list.kind == ExprKind::List;
  }

  void value(Expr& expression) {
    if (is_foldable(expression)) stream_field(expression.operands[0]);
    if (is_foldable(expression) && is_streamed(expression.operands[0])) fold_stream(expression, *slot_count_);
    if (is_streamed(expression)) return hoist(expression);
    if (expression.kind == ExprKind::Apply) expression.function = optimized(expression.function);
    for_each_child(expression, [&](Expr& child) { value(child); });
    if (expression.kind == ExprKind::Query) find_nested_keys(expression.steps);
    if (expression.kind == ExprKind::Call && expression.name == "in") index_list(expression);
  }

  /// `x in list` hashes a list that comes from a global once, not for each block.
  void index_list(Expr& search) {
    Expr& list = search.operands[1];
    const Expr* root = &list;
    const auto only_widens = [](const Expr& e) {
      return e.kind == ExprKind::Call && e.name.empty() && !e.binding->can_fail;
    };
    while (root->kind == ExprKind::Field || only_widens(*root)) root = root->operands.data();
    if (root->kind != ExprKind::Global) return;
    const auto global = static_cast<uint32_t>(declared_globals_ + hoisted_.size());
    hoisted_.push_back({fmt::format("index_on_line_{}", list.at.line()), list.at, 0,
                        make_call(functions::list_indexing(list.type), "index", list)});
    list = make_reference(ExprKind::Global, global, Kind::Bytes, list.at);
    search.binding = std::make_shared<const functions::Binding>(functions::index_search(search.operands[0].type));
  }

  static void find_nested_keys(std::vector<Step>& steps) {
    std::set<Slot> own;
    for (size_t i = 0; i < steps.size(); ++i) {
      const auto* from = std::get_if<From>(&steps[i].action);
      if (from && from->input.kind == ExprKind::Global) join_instead_of_from(steps, i);
      if (auto* join = std::get_if<Join>(&steps[i].action)) {
        if (std::ranges::none_of(free_slots(join->input), [&](Slot slot) { return own.contains(slot); }))
          extract_keys(*join);
      }
      for (const Slot slot : bound_slots(steps[i])) own.insert(slot);
    }
  }

  /// A list that a row needs whole is gathered once, before the flow that reads it starts.
  void hoist(Expr& list) {
    const bool is_named = list.kind == ExprKind::Source || list.kind == ExprKind::Flow;
    const auto same = std::ranges::find_if(hoisted_, [&](const Global& global) {
      return is_named && global.value.kind == list.kind && global.value.index == list.index;
    });
    size_t position = static_cast<size_t>(same - hoisted_.begin());
    if (same == hoisted_.end()) {
      stream(list);
      position = hoisted_.size();
      hoisted_.push_back({name_of(list), list.at, *slot_count_, list, trace_});
    }
    list = make_reference(ExprKind::Global, static_cast<uint32_t>(declared_globals_ + position), list.type, list.at);
  }

  std::string name_of(const Expr& list) const {
    if (list.kind == ExprKind::Source) return program_.sources[list.index].name;
    if (list.kind == ExprKind::Flow) return program_.flows[list.index].name;
    return fmt::format("query_on_line_{}", list.at.line());
  }

  std::shared_ptr<const Function> optimized(const std::shared_ptr<const Function>& function) {
    if (const auto known = functions_.find(function); known != functions_.end()) return known->second;
    const auto copy = std::make_shared<Function>(*function);
    within(copy->slot_count, [&] { value(copy->body); });
    return functions_[function] = copy;
  }

  Program& program_;
  size_t declared_globals_;
  std::string trace_;
  uint32_t* slot_count_ = nullptr;
  std::vector<Global> hoisted_;
  std::map<std::shared_ptr<const Function>, std::shared_ptr<const Function>> functions_;
};

}  // namespace

void optimize(Program& program) { Optimizer(program).run(); }

}  // namespace tenon::plan
