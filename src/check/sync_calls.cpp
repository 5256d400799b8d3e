#include <fmt/format.h>
#include <algorithm>

#include "base/single_line.h"
#include "base/suggest.h"
#include "check/arguments.h"
#include "check/calls.h"
#include "check/coercions.h"
#include "check/constants.h"
#include "check/declarations.h"
#include "check/expressions.h"
#include "check/records.h"
#include "check/sync_rules.h"
#include "check/tests.h"
#include "check/type_parts.h"
#include "plan/build.h"
#include "plan/walk.h"

namespace tenon::check {
namespace {

Expr outside_a_sync(const Frame& frame, const Node& call, std::string_view where) {
  return frame.name_error(codes::misplaced, call, fmt::format("`{}` exists only in {}", call.name, where),
                          frame.place == Place::Shared ? "call it there, and pass the result as an argument" : "");
}

/// A call that the running sync answers.
Expr make_sync_call(const Frame& frame, const Node& node, Expr value, functions::Kernel kernel) {
  const Location at = frame.at(node);
  Expr call = plan::make_expression(
      ExprKind::Call, Kind::Text, at,
      plan::make_reference(ExprKind::Variable, frame.sync->sync.entry_slot, Kind::Int, at), std::move(value));
  call.name = node.name;
  call.parameters = {0, 0};
  call.binding = std::make_shared<const functions::Binding>(functions::Binding{
      .arguments = {Kind::Int, Kind::Text}, .result = Kind::Text, .kernel = std::move(kernel), .varies = true});
  return call;
}

/// The syncs into this one's directory that have a key of one part: itself, and then those declared before it.
std::vector<std::string> syncs_with_names(const Frame& frame) {
  const auto connection_of = [&](const Node& sync) {
    const Node* call = find_endpoint(frame.scope, *sync.child(Syntax::Into));
    const bool has_names = call && call->name == "entries" && !call->children.empty();
    return has_names ? frame.scope.tree().text(*call->children[0]) : "";
  };
  const Node& own = frame.sync->node;
  std::vector<std::string> names;
  for (const Node* sync : frame.scope.tree().root().all(Syntax::Sync)) {
    const bool fits = !connection_of(*sync).empty() && sync->all(Syntax::SyncKey).size() == 1 &&
                      (!frame.sync->sync.is_directory || connection_of(*sync) == connection_of(own));
    if (fits) names.emplace(sync == &own ? names.begin() : names.end(), sync->name);
    if (sync == &own) break;
  }
  return names;
}

}  // namespace

Expr check_changed(Frame& frame, const Node& call) {
  if (!frame.sync || !call.enclosing(Syntax::Rule)) return outside_a_sync(frame, call, "a sync's rules");
  if (!has_plain_arguments(call, 1, 1)) return wrong_form(frame, call);
  const Location at = frame.at(call);
  const Node& argument = *call.children[0]->value();
  Expr value = check_expression(frame, argument);
  if (!is_sound(value.type)) return {};
  for (const plan::Slot slot : plan::free_slots(value)) {
    if (slot < frame.sync->first_rule_slot) continue;
    return frame.error(codes::misplaced, argument, "`changed` sees only the names of the sync's steps",
                       "it is worked out for every row, before the rules; move the `let` above `into`");
  }
  std::vector<plan::Sync::Watch>& watches = frame.sync->sync.watches;
  const std::string text = single_line(frame.scope.tree().text(argument));
  auto watch = std::ranges::find(watches, text, &plan::Sync::Watch::text);
  if (watch == watches.end()) {
    const Type type = value.type;
    Expr held = make_record({{"x", plan::make_expression(ExprKind::Try, type, at, std::move(value))}}, at);
    Expr json = call_builtin(frame, "text", {call_builtin(frame, "to_json", {std::move(held)}, at)}, at);
    watch = watches.insert(watch, {text, call_builtin(frame, "sha256", {std::move(json)}, at), frame.new_slot()});
  }
  return plan::make_reference(ExprKind::Variable, watch->slot, Kind::Bool, at);
}

Expr check_unique(Frame& frame, const Node& call) {
  if (!frame.sync) return outside_a_sync(frame, call, "a sync");
  if (!has_plain_arguments(call, 2, 2)) return wrong_form(frame, call);
  plan::Sync& sync = frame.sync->sync;
  const Node& named = *call.children[1]->value();
  Expr value = coerce(frame, check_expression(frame, *call.children[0]->value()), Kind::Text, "this argument");
  const std::optional<std::string> name = constant_text(frame, named, "the attribute");
  const std::optional<uint32_t> attribute = name ? frame.sync->attributes.find(*name, frame.at(named)) : std::nullopt;
  if (!attribute || !is_sound(value.type)) return {};
  if (*attribute == plan::Sync::dn_attribute ||
      !(sync.attributes[*attribute].type.is(Kind::Text) || sync.attributes[*attribute].type.is(Kind::Null))) {
    return frame.error(codes::wrong_type, named, "`unique` needs an attribute or column that holds text");
  }
  sync.uses_unique = true;
  return make_sync_call(frame, call, std::move(value),
                        [calls = sync.calls, attribute](functions::Call& made) -> const Column& {
                          return calls->unique(made, *attribute);
                        });
}

Expr check_dn_of(Frame& frame, const Node& call) {
  if (!frame.sync) return outside_a_sync(frame, call, "a sync");
  if (!has_plain_arguments(call, 1, 2)) return wrong_form(frame, call);
  Expr key = check_expression(frame, *call.children[0]->value());
  if (key.type.is_number()) key = call_builtin(frame, "text", {std::move(key)}, frame.at(call));
  key = coerce(frame, std::move(key), Kind::Text, "the key");
  std::vector<std::string> syncs = syncs_with_names(frame);
  const bool is_named = call.children.size() == 2;
  if (is_named) {
    const std::optional<std::string> name = constant_text(frame, *call.children[1]->value(), "the sync's name");
    if (!name) return {};
    std::erase_if(syncs, [&](const std::string& each) { return each != *name; });
  }
  if (syncs.empty()) {
    return frame.error(codes::misplaced, call, "`dn_of` finds no sync here that could give a DN",
                       "it needs a sync into `entries` with one `key`: this one, or one declared before it");
  }
  for (const std::string& name : syncs) {
    const Node& other = *frame.scope.declared(Syntax::Sync, name);
    const bool is_in_test = frame.session.test && (is_named || find_given(frame.session, other));
    if (is_in_test && &other != &frame.sync->node) read_declaration(frame, other, call);
  }
  if (!is_sound(key.type)) return {};
  frame.sync->sync.uses_dn_of = true;
  return make_sync_call(frame, call, std::move(key),
                        [calls = frame.sync->sync.calls, syncs](functions::Call& made) -> const Column& {
                          return calls->dn_of(made, syncs);
                        });
}

}  // namespace tenon::check
