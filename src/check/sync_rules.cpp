#include "check/sync_rules.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/suggest.h"
#include "check/calls.h"
#include "check/coercions.h"
#include "check/expressions.h"
#include "check/records.h"
#include "check/type_parts.h"
#include "plan/build.h"

namespace tenon::check {
namespace {

using plan::Sync;
using syntax::Variant;
using Action = Sync::Action;

uint8_t check_events(const Frame& frame, const Node& rule) {
  const std::vector<std::string> names(Sync::event_names.begin(), Sync::event_names.end());
  uint8_t events = 0;
  for (const Node* word : rule.all(Syntax::Word)) {
    const auto place = std::ranges::find(names, word->name) - names.begin();
    events |= 1 << place;
    if (place == std::ssize(names)) {
      const std::string hint = did_you_mean(word->name, names);
      frame.name_error(codes::unknown_name, *word, fmt::format("there is no event `{}`", word->name),
                       hint.empty() ? "the events are `insert`, `update`, `move` and `delete`" : hint);
    } else if (word->name == "move" && !frame.sync->node.child(Syntax::EntryName)) {
      frame.name_error(codes::misplaced, *word, "nothing moves in a sync with no `dn` clause");
    }
  }
  return events ? events : Sync::Insert | Sync::Update;
}

void check_guard(Frame& frame, const Node& guard, Action& action) {
  using enum Action::Guard;
  action.guard = guard.variant == Variant::When          ? When
                 : guard.variant == Variant::UnlessEmpty ? UnlessEmpty
                 : guard.variant == Variant::UnlessBlank ? UnlessBlank
                                                         : UnlessNull;
  if (action.guard == When) action.condition = check_condition(frame, *guard.condition(), "the condition after `when`");
  const Node* otherwise = guard.child(syntax::Role::Else);
  action.clears_otherwise = otherwise && otherwise->kind == Syntax::Clear;
  if (!otherwise || action.clears_otherwise) return;
  action.otherwise = frame.sync->attributes.fit(action.attribute, check_expression(frame, *otherwise));
}

std::optional<Action> check_assignment(Frame& frame, const Node& node) {
  using enum Action::Kind;
  SyncScope& scope = *frame.sync;
  Action action{node.variant == Variant::Add ? Add : node.variant == Variant::Remove ? Remove : Set, frame.at(node)};
  if (node.kind == Syntax::Assign) action.value = check_expression(frame, *node.value());
  const std::optional<uint32_t> attribute = scope.attributes.find(node.name, frame.name_at(node));
  if (!attribute) return std::nullopt;
  action.attribute = *attribute;
  if (action.value) action.value = scope.attributes.fit(*attribute, std::move(*action.value));
  if (const Node* guard = node.child(Syntax::Guard)) check_guard(frame, *guard, action);
  if (*attribute == Sync::dn_attribute && (action.kind != Set || !action.value || action.clears_otherwise)) {
    frame.error(codes::misplaced, node, "a DN can only be `set`", "to remove the entry, write `delete`");
  } else if (action.kind != Set && !scope.sync.is_directory) {
    frame.error(codes::misplaced, node, "a column holds one value, so nothing is added to it or removed from it",
                "use `set` or `clear`");
  }
  return action;
}

/// Keeps the record in a slot, and sets each of its fields unless it is null.
void check_call_action(Frame& frame, const Node& node, std::vector<Action>& actions) {
  const Location at = frame.at(node);
  Expr value = check_expression(frame, *node.value());
  if (!is_sound(value.type)) return;
  if (!value.type.is(Kind::Record)) {
    frame.error(codes::wrong_type, *node.value(),
                fmt::format("`call` needs a record, but this is {}", describe(value.type)),
                "each of its fields is then `set`");
    return;
  }
  use_whole(frame, value);
  const Expr record = plan::make_reference(ExprKind::Variable, frame.new_slot(), value.type, at);
  actions.push_back({.kind = Action::Kind::Let, .at = at, .slot = record.index, .value = std::move(value)});
  const Expr is_there = call_builtin(frame, "not", {call_builtin(frame, "is null", {record}, at)}, at);
  for (size_t index = 0; index < record.type.fields().size(); ++index) {
    const std::optional<uint32_t> attribute = frame.sync->attributes.find(record.type.fields()[index].name, at);
    if (!attribute) continue;
    actions.push_back({.at = at,
                       .attribute = *attribute,
                       .value = frame.sync->attributes.fit(*attribute, make_field(frame, record, index, at)),
                       .guard = Action::Guard::When,
                       .condition = is_there});
  }
}

void check_action(Frame& frame, const Node& node, std::vector<Action>& actions) {
  using enum Action::Kind;
  if (node.kind == Syntax::Let) {
    Expr value = check_expression(frame, *node.value());
    actions.push_back(
        {.kind = Let, .at = frame.at(node), .slot = frame.bind(node, value.type), .value = std::move(value)});
  } else if (node.kind == Syntax::CallAction) {
    check_call_action(frame, node, actions);
  } else if (node.kind == Syntax::Verdict) {
    actions.push_back({node.variant == Variant::Abort  ? Abort
                       : node.variant == Variant::Stop ? Stop
                                                       : Delete,
                       frame.at(node)});
  } else if (node.kind == Syntax::Assign || node.kind == Syntax::Clear) {
    if (std::optional<Action> action = check_assignment(frame, node)) actions.push_back(std::move(*action));
  }
}

}  // namespace

Sync::Rule check_rule(Frame& frame, const Node& node) {
  Sync::Rule rule{std::string(node.name), frame.name_at(node), check_events(frame, node)};
  if (node.condition()) rule.condition = check_condition(frame, *node.condition(), "the condition of a rule");
  const size_t names_before = frame.names.size();
  for (const Node* action : node.children) check_action(frame, *action, rule.actions);
  frame.names.resize(names_before);
  return rule;
}

}  // namespace tenon::check
