#include "check/declarations.h"

#include <fmt/format.h>
#include <algorithm>

#include "check/connections.h"
#include "check/declared_types.h"
#include "check/endpoints.h"
#include "check/expressions.h"
#include "check/queries.h"
#include "check/settings.h"
#include "check/syncs.h"
#include "check/tests.h"
#include "check/type_parts.h"
#include "check/user_functions.h"
#include "plan/build.h"
#include "plan/sync.h"

namespace tenon::check {
namespace {

/// The declaration's place in its list, which is added to if need be.
template <class Entry>
uint32_t position_in(std::vector<Entry>& list, Session& session, const Node& declaration) {
  const auto [position, is_new] = session.positions.try_emplace(&declaration, list.size());
  if (is_new) list.emplace_back();
  return position->second;
}

std::optional<std::string> assigned(const Environment::Assignments& assignments, std::string_view name) {
  const auto found = assignments.find(name);
  return found == assignments.end() ? std::nullopt : std::optional(found->second);
}

Expr check_source(Session& session, const Node& node) {
  Frame frame{session, session.script};
  plan::Endpoint endpoint = check_endpoint(frame, {.call = *node.value(),
                                                   .direction = formats::Direction::Read,
                                                   .shape = node.type(),
                                                   .path = assigned(session.environment.inputs, node.name)});
  endpoint.row = session.schemas.admit(endpoint.row);
  if (const Node* given = find_given(session, node)) return check_given_rows(session, *given, node, endpoint.row);
  const Type rows = Type::list(plain_type(endpoint.row));
  const uint32_t position = position_in(session.program.sources, session, node);
  session.program.sources[position] = {std::string(node.name), std::move(endpoint)};
  return plan::make_reference(ExprKind::Source, position, rows, {});
}

Expr check_let(Session& session, const Node& node) {
  Frame frame{session, session.script};
  Expr value = check_expression(frame, *node.value());
  if (value.kind == ExprKind::Constant) return value;
  const uint32_t position = position_in(session.program.globals, session, node);
  Expr reference = plan::make_reference(ExprKind::Global, position, value.type, {});
  session.program.globals[position] = {std::string(node.name), frame.name_at(node), frame.slot_count, std::move(value)};
  return reference;
}

/// What a sync's name means in a test. Until the test runs, it has no type.
Expr entries_after(Session& session, const plan::Flow& flow) {
  if (!session.test) return {};
  flow.sync->result_source = session.program.sources.size();
  session.program.sources.push_back({flow.name, {.row = flow.sync->entry}});
  return plan::make_reference(ExprKind::Source, *flow.sync->result_source, Type::list(flow.sync->entry), {});
}

Expr check_flow(Session& session, const Node& node) {
  Frame frame{session, session.script};
  plan::Flow flow =
      node.kind == Syntax::Sync
          ? check_sync(frame, node)
          : plan::Flow{.name = std::string(node.name), .at = frame.name_at(node), .rows = check_query(frame, node)};
  if (flow.sync && session.environment.outputs.contains(node.name)) {
    frame.name_error(codes::invalid_setting, node, "--out changes the path of a file, and a sync writes none");
  }
  if (const Node* map = node.child(Syntax::Map)) flow.map_label = map->label();
  const Expr row =
      flow.rows.operands.empty() ? Expr{} : Expr{.type = flow.rows.type.item(), .at = flow.rows.operands[0].at};
  if (const Node* into = node.child(Syntax::Into); into && !session.test && !flow.sync) {
    flow.into = check_target(frame, *into->value(), row.type, row.at, assigned(session.environment.outputs, node.name));
  }
  if (const Node* rejects = node.child(Syntax::Rejects); rejects && !session.environment.targets_only) {
    flow.rejects = session.test ? plan::Target{{.row = plan::reject_type()}}
                                : check_target(frame, *rejects->value(), plan::reject_type(), frame.at(*rejects));
  }
  flow.slot_count = frame.slot_count;
  const uint32_t position = position_in(session.program.flows, session, node);
  session.program.flows[position] = std::move(flow);
  if (node.kind == Syntax::Sync) return entries_after(session, session.program.flows[position]);
  return plan::make_reference(ExprKind::Flow, position, Type::list(row.type), {});
}

const Expr& value_of(Session& session, const Node& node) {
  if (const auto known = session.values.find(&node); known != session.values.end()) return known->second;
  const InProgress checking(session, {&session.script, &node});
  const auto check = node.kind == Syntax::Param    ? check_param
                     : node.kind == Syntax::Source ? check_source
                     : node.kind == Syntax::Let    ? check_let
                                                   : check_flow;
  const Expr& value = session.values[&node] = check(session, node);
  Frame{session, session.script}.note(node, value.type);
  return value;
}

void check_declaration(Session& session, const Node& node) {
  Frame frame{session, session.script};
  const project::Definition definition{&session.script, &node};
  switch (node.kind) {
    case Syntax::Param:
    case Syntax::Let:
    case Syntax::Source:
    case Syntax::Flow:
    case Syntax::Sync:
      value_of(session, node);
      break;
    case Syntax::Target:
      // A flow that writes it checks it again, for its rows and perhaps with another path.
      frame.place = Place::Trial;
      check_endpoint(frame, {.call = *node.value(), .direction = formats::Direction::Write, .shape = node.type()});
      break;
    case Syntax::TypeAlias:
      check_alias(session, definition, {});
      break;
    case Syntax::Function:
      check_function(session, definition, {});
      check_examples(session, node);
      break;
    case Syntax::Test:
      check_test(session, node);
      break;
    case Syntax::Connection:
      check_connection(session, node);
      break;
    default:
      break;
  }
}

void check_unique_names(Session& session) {
  std::map<std::pair<Syntax, std::string_view>, const Node*> taken;
  const Frame frame{session, session.script};
  for (const Node* node : session.script.tree().root().children) {
    const bool is_value = is_value_declaration(*node) || node->kind == Syntax::Sync;
    if (!is_value && node->kind != Syntax::Param && node->kind != Syntax::Target) continue;
    const auto [first, is_new] = taken.try_emplace({is_value ? Syntax::Let : node->kind, node->name}, node);
    if (is_new) continue;
    frame.name_error(codes::repeated_name, *node,
                     fmt::format("`{}` is already declared, on line {}", node->name, frame.at(*first->second).line()),
                     first->second->kind == node->kind ? "" : "sources, flows and `let`s share one set of names");
  }
}

}  // namespace

void check_declarations(Session& session) {
  const auto declarations = session.script.tree().root().children;
  for (const Node* node : declarations) {
    if (node->kind == Syntax::Source) position_in(session.program.sources, session, *node);
    if (node->kind == Syntax::Flow || node->kind == Syntax::Sync) position_in(session.program.flows, session, *node);
  }
  check_unique_names(session);
  check_assignments(session);
  for (const Node* node : declarations) check_declaration(session, *node);
}

void check_wanted(Session& session) {
  std::vector<const Node*> wanted;
  for (const Node* node : session.script.tree().root().children) {
    const bool may_be_wanted =
        node->kind == Syntax::Sync || (is_value_declaration(*node) && !session.environment.targets_only);
    if (!may_be_wanted || std::ranges::count(session.environment.wanted, node->name) == 0) continue;
    wanted.push_back(node);
    if (node->kind == Syntax::Flow || node->kind == Syntax::Sync) position_in(session.program.flows, session, *node);
  }
  Frame frame{session, session.script};
  for (const Node* node : wanted) read_declaration(frame, *node, *node);
}

bool is_value_declaration(const Node& node) {
  return node.kind == Syntax::Source || node.kind == Syntax::Flow || node.kind == Syntax::Let;
}

const Node* find_value_declaration(const project::Scope& scope, const Node& use) {
  if (use.kind == Syntax::ParamName) return scope.declared(Syntax::Param, use.name);
  for (const Syntax kind : {Syntax::Source, Syntax::Flow, Syntax::Let, Syntax::Sync}) {
    if (const Node* declared = scope.declared(kind, use.name)) return declared;
  }
  return nullptr;
}

std::vector<std::string> declared_names(const project::Scope& scope, Syntax kind) {
  std::vector<std::string> names;
  for (const Node* node : scope.tree().root().all(kind)) names.emplace_back(node->name);
  return names;
}

Expr read_declaration(Frame& frame, const Node& declaration, const Node& use) {
  Session& session = frame.session;
  if (declaration.kind == Syntax::Sync && use.kind == Syntax::Name && !use.enclosing(Syntax::Expect)) {
    return frame.error(codes::misplaced, use, "a sync yields no rows, and only an `expect` can read its target",
                       "declare the target as a `source` too");
  }
  if (!session.may_use({&session.script, &declaration}, frame.at(use))) return {};
  Expr value = value_of(session, declaration);
  value.at = frame.at(use);
  if (declaration.kind == Syntax::Param) require_setting(frame, declaration, value, value.at);
  if (declaration.kind == Syntax::Source && session.test && !find_given(session, declaration)) {
    return refuse_real_source(frame, declaration);
  }
  if (is_sound(value.type) || frame.place == Place::Trial || declaration.kind == Syntax::Sync) return value;
  session.incomplete = true;
  const auto unreadable = session.unreadable.find(&declaration);
  if (unreadable != session.unreadable.end() && !session.failure && session.environment.purpose == Purpose::Run) {
    session.failure = unreadable->second;
  }
  return value;
}

}  // namespace tenon::check
