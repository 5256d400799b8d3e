#include "check/steps.h"

#include <fmt/format.h>
#include <algorithm>
#include <set>
#include <utility>

#include "check/coercions.h"
#include "check/expressions.h"
#include "check/extract.h"
#include "check/type_parts.h"
#include "plan/walk.h"

namespace tenon::check {
namespace {

using syntax::Role;

constexpr int64_t longest_pause = 60'000'000;

std::span<Name> own_names(const Chain& chain) { return std::span(chain.frame.names).subspan(chain.first_name); }

Expr check_input(Frame& frame, const Node& step) {
  Expr input = check_expression(frame, *step.value());
  if (input.type.is(Kind::Null)) return coerce(frame, std::move(input), Type::list(Kind::Null), "the input");
  if (input.type.is(Kind::List) || input.type.is(Kind::Invalid)) return input;
  return frame.error(codes::wrong_type, *step.value(),
                     fmt::format("the input must be a source, a flow or a list, but this is {}",
                                 describe(frame.session.schemas.reveal(input.type))),
                     fmt::format("to name one value, write `let {} = …`", step.name));
}

plan::Binder bind_item(Chain& chain, const Node& step, const Expr& input) {
  if (std::ranges::count(own_names(chain), step.name, &Name::text) > 0) {
    chain.frame.name_error(codes::repeated_name, step, fmt::format("an earlier step already binds `{}`", step.name),
                           "give each input a name of its own");
  }
  return {std::string(step.name), chain.frame.bind(step, input.type.is(Kind::List) ? input.type.item() : Type(), true)};
}

Expr check_key(Frame& frame, const Node& node) {
  Expr key = check_expression(frame, node);
  use_whole(frame, key);
  return key;
}

Action check_from(Chain& chain, const Node& step) {
  Expr input = check_input(chain.frame, step);
  return plan::From{bind_item(chain, step, input), std::move(input)};
}

/// `previous(x)` in an `on` sees the rows that reach the join, which have no joined item yet.
void refuse_running_over(const Frame& frame, const plan::Binder& item) {
  if (!frame.running) return;
  for (const plan::Running::Entry& entry : frame.running->entries) {
    if (!entry.value || !plan::free_slots(*entry.value).contains(item.slot)) continue;
    frame.error(codes::misplaced, entry.at,
                fmt::format("this sees the rows before the join, which have no `{}`", item.name),
                "use it in a later step");
  }
}

Action check_join(Chain& chain, const Node& step) {
  using enum plan::JoinKind;
  static_assert(std::to_underlying(syntax::Variant::Nest) - std::to_underlying(syntax::Variant::Inner) == int(Nest));
  Frame& frame = chain.frame;
  plan::Join join{plan::JoinKind(std::to_underlying(step.variant) - std::to_underlying(syntax::Variant::Inner))};
  join.input = check_input(frame, step);
  if (join.kind == Right || join.kind == Full) {
    const std::set<plan::Slot> read = plan::free_slots(join.input);
    if (std::ranges::any_of(own_names(chain), [&](const Name& name) { return read.contains(name.slot); })) {
      frame.error(codes::misplaced, *step.value(), "the input of a right or full join cannot depend on the left row",
                  "use `left join`");
    }
  }
  join.item = bind_item(chain, step, join.input);
  join.condition = check_condition(frame, *step.condition(), "the condition after `on`");
  refuse_running_over(frame, join.item);
  const Type item = frame.names.back().type;
  if (join.kind == Semi || join.kind == Anti || join.kind == Nest) frame.names.pop_back();
  if (join.kind == Nest) join.matches = frame.bind(step, Type::list(item));
  return join;
}

Action check_where(Chain& chain, const Node& step) {
  return plan::Where{check_condition(chain.frame, *step.condition(), "the condition of `where`")};
}

Action check_let(Chain& chain, const Node& step) {
  Expr value = check_expression(chain.frame, *step.value());
  return plan::Let{std::string(step.name), chain.frame.bind(step, value.type), std::move(value)};
}

Action check_require(Chain& chain, const Node& step) {
  Frame& frame = chain.frame;
  return plan::Require{check_condition(frame, *step.condition(), "the condition of `require`"),
                       coerce(frame, check_expression(frame, *step.child(Role::Else)), Kind::Text, "the message")};
}

Action check_group(Chain& chain, const Node& step) {
  Frame& frame = chain.frame;
  plan::Group group;
  const std::vector<const Node*> bindings = step.all(Syntax::Binding);
  for (const Node* binding : bindings) {
    if (std::ranges::count(group.keys, binding->name, &plan::Let::name) > 0) {
      frame.name_error(codes::repeated_name, *binding, fmt::format("there is already a key `{}`", binding->name));
    }
    group.keys.push_back({.name = std::string(binding->name), .value = check_key(frame, *binding->value())});
  }
  find_window(frame, group);
  std::vector<Name> lists;
  for (const Name& name : own_names(chain)) {
    if (frame.find(name.text) != &name || std::ranges::count(bindings, name.text, &Node::name) > 0) continue;
    lists.push_back({name.text, Type::list(name.type), frame.new_slot(), name.declared});
    group.collected.push_back({std::string(name.text), name.type, name.slot, lists.back().slot});
  }
  frame.names.resize(chain.first_name);
  frame.names.insert(frame.names.end(), lists.begin(), lists.end());
  for (size_t i = 0; i < bindings.size(); ++i) group.keys[i].slot = frame.bind(*bindings[i], group.keys[i].value.type);
  return group;
}

Action check_order(Chain& chain, const Node& step) {
  plan::Order order;
  for (const Node* key : step.all(Syntax::SortKey)) {
    order.keys.push_back({check_key(chain.frame, *key->value()), key->variant == syntax::Variant::Descending});
  }
  return order;
}

Action check_distinct(Chain& chain, const Node& step) {
  plan::Distinct distinct;
  for (const Node* key : step.all(Role::Value)) distinct.keys.push_back(check_key(chain.frame, *key));
  return distinct;
}

Action check_limit(Chain& chain, const Node& step) {
  Frame& frame = chain.frame;
  frame.running = nullptr;
  Expr count = coerce(frame, check_expression(frame, *step.value()), Kind::Int, "the count of `limit`");
  const std::set<plan::Slot> read = plan::free_slots(count);
  for (const Name& name : own_names(chain)) {
    if (!read.contains(name.slot)) continue;
    frame.error(codes::not_constant, *step.value(),
                fmt::format("the count of `limit` cannot read `{}`, which changes from row to row", name.text),
                "write `where row_number() <= …`");
  }
  if (!count.constant.empty() && !count.constant.is_null() && count.constant.as_int() < 0) {
    frame.error(codes::invalid_literal, *step.value(), "the count of `limit` cannot be negative");
  }
  return plan::Limit{std::move(count)};
}

Action check_pause(Chain& chain, const Node& step) {
  const Value length = check_expression(chain.frame, *step.value()).constant;
  const int64_t microseconds = length.empty() ? 0 : length.as_int();
  if (microseconds > longest_pause) chain.frame.error(codes::invalid_literal, *step.value(), "a pause is at most 60s");
  return plan::Pause{microseconds};
}

}  // namespace

StepChecker find_step_checker(Syntax kind) {
  static const std::map<Syntax, StepChecker> checkers = {
      {Syntax::From, check_from},       {Syntax::Join, check_join},         {Syntax::Where, check_where},
      {Syntax::Let, check_let},         {Syntax::Require, check_require},   {Syntax::Group, check_group},
      {Syntax::Order, check_order},     {Syntax::Distinct, check_distinct}, {Syntax::Limit, check_limit},
      {Syntax::Extract, check_extract}, {Syntax::Pause, check_pause},
  };
  const auto found = checkers.find(kind);
  return found == checkers.end() ? nullptr : found->second;
}

}  // namespace tenon::check
