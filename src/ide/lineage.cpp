#include "ide/lineage.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/codes.h"
#include "syntax/lexer.h"

namespace tenon::ide {
namespace {

using syntax::Kind;
using syntax::Node;
using syntax::Role;
using Origin = Provenance::Kind;

constexpr int deepest_chain = 3000;
/// Past these a call counts as depending on all of its function, so that the work stays bounded.
constexpr int most_opened_calls = 2000;
constexpr int deepest_opening = 500;

using syntax::is_any;

}  // namespace

const Yield& Lineage::yield_of(const Node& declaration) {
  const auto [known, is_new] = yields_.try_emplace(&declaration);
  if (is_new) {
    known->second.row = graph_.add({});  // What a declaration that reads itself gets.
    known->second = follow_declaration(declaration);
  }
  return known->second;
}

Yield Lineage::follow_declaration(const Node& declaration) {
  Frame frame{&script_};
  if (declaration.kind == Kind::Flow || declaration.kind == Kind::Sync) return follow_steps(declaration, frame);
  if (declaration.kind == Kind::Let) return {named(Origin::Variable, declaration, frame)};
  if (declaration.kind == Kind::Param) {
    Provenance param{Origin::Param, fmt::format("${}", declaration.name), &script_, &declaration};
    if (declaration.value()) param.inputs = {follow(*declaration.value(), frame)};
    return {graph_.add(std::move(param))};
  }
  Provenance source{Origin::Source, std::string(declaration.name), &script_, &declaration};
  source.inputs = {follow(*declaration.value(), frame)};
  source.is_open = !declaration.type() || std::ranges::count(declaration.value()->children, "others", &Node::name);
  return {graph_.add(std::move(source))};
}

Yield Lineage::follow_steps(const Node& owner, Frame& frame) {
  Yield yield;
  const size_t outer_names = frame.names.size();
  auto* const outer_controls = std::exchange(frame.controls, &yield.controls);
  Provenance entry;
  for (const Node* step : owner.children) {
    if (step->kind == Kind::Rule) {
      follow_rule(*step, frame, entry);
    } else if (step->kind == Kind::SyncKey || step->kind == Kind::EntryName) {
      entry.fields.push_back({step->kind == Kind::SyncKey ? step->name : "dn", named(Origin::Field, *step, frame)});
      if (step->kind == Kind::SyncKey) yield.controls.push_back(entry.fields.back().value);
    } else if (step->kind != Kind::Into && step->kind != Kind::Rejects) {
      follow_step(*step, frame, yield);
    }
  }
  if (owner.kind == Kind::Sync || !yield.row) yield.row = graph_.add(std::move(entry));
  frame.names.resize(outer_names);
  frame.controls = outer_controls;
  std::ranges::sort(yield.controls);
  yield.controls.erase(std::ranges::unique(yield.controls).begin(), yield.controls.end());
  return yield;
}

void Lineage::follow_step(const Node& step, Frame& frame, Yield& yield) {
  switch (step.kind) {
    case Kind::Map:
      yield.row = follow(*step.value(), frame);
      return;
    case Kind::Let:
      return bind(step, frame);
    case Kind::Group: {
      std::vector<Provenance::Field> keys;
      for (const Node* key : step.all(Kind::Binding)) {
        keys.push_back({key->name, named(Origin::Variable, *key, frame)});
        yield.controls.push_back(keys.back().value);
      }
      frame.names.insert(frame.names.end(), keys.begin(), keys.end());
      return;
    }
    case Kind::From:
    case Kind::Join:
    case Kind::Part:
      frame.names.push_back({step.name, follow(*step.value(), frame)});
      if (!yield.row) yield.row = frame.names.back().value;
      for (const Node* child : step.children) {
        if (child->role != Role::None && child->role != Role::Value) yield.controls.push_back(follow(*child, frame));
      }
      return;
    default:
      for (const Node* child : step.children) {
        if (child->kind == Kind::Part) {
          follow_step(*child, frame, yield);
        } else {
          yield.controls.push_back(follow(*child, frame));
        }
      }
  }
}

void Lineage::follow_rule(const Node& rule, Frame frame, Provenance& row) {
  const Provenance* condition = rule.condition() ? follow(*rule.condition(), frame) : graph_.add({});
  for (const Node* action : rule.children) {
    if (action->kind == Kind::Let) bind(*action, frame);
    if (action->kind == Kind::Verdict) frame.controls->push_back(condition);
    if (action->kind == Kind::CallAction) {
      const Provenance* record = graph_.add({.inputs = {condition}, .copies = {follow(*action->value(), frame)}});
      for (const std::string_view name : graph_.field_names(*record)) {
        if (const Provenance* part = graph_.field(*record, name)) row.fields.push_back({name, part});
      }
      row.copies.push_back(record);
    }
    if (action->kind != Kind::Assign && action->kind != Kind::Clear) continue;
    Provenance written{Origin::Field, std::string(action->name), frame.scope, action};
    for (const Node* child : action->children) written.inputs.push_back(follow(*child, frame));
    written.inputs.push_back(condition);
    row.fields.push_back({action->name, graph_.add(std::move(written))});
  }
}

void Lineage::bind(const Node& binder, Frame& frame) {
  frame.names.push_back({binder.name, named(Origin::Variable, binder, frame)});
}

const Provenance* Lineage::named(Origin kind, const Node& node, Frame& frame) {
  Provenance value{kind, std::string(node.kind == Kind::EntryName ? "dn" : node.name), frame.scope, &node};
  value.copies = {follow(*node.value(), frame)};
  return graph_.add(std::move(value));
}

const Provenance* Lineage::follow(const Node& expression, Frame& frame) {
  if (++depth_ > deepest_chain) {
    throw Failure(codes::limit_exceeded, "the script's names lead through too many others to follow them all");
  }
  const Provenance* value = follow_expression(expression, frame);
  --depth_;
  return value;
}

const Provenance* Lineage::follow_expression(const Node& expression, Frame& frame) {
  Provenance value;
  switch (expression.kind) {
    case Kind::Name:
    case Kind::ParamName:
      return follow_name(expression, frame);
    case Kind::Call:
      return follow_call(expression, frame);
    case Kind::Field: {
      const Provenance* record = follow(*expression.value(), frame);
      const Provenance* part = graph_.field(*record, expression.name);
      return part ? part : record;
    }
    case Kind::Query: {
      Yield yield = follow_steps(expression, frame);
      return graph_.add({.inputs = std::move(yield.controls), .copies = {yield.row}});
    }
    case Kind::Record:
      for (const Node* member : expression.children) {
        if (member->kind == Kind::Member) value.fields.push_back({member->name, named(Origin::Field, *member, frame)});
        if (member->kind == Kind::Spread) value.copies.push_back(follow(*member->value(), frame));
      }
      break;
    default:
      const bool passes_on = expression.kind == Kind::If || expression.kind == Kind::Brackets ||
                             expression.kind == Kind::List || expression.variant == syntax::Variant::Fallback;
      for (const Node* child : expression.children) {
        (passes_on && child->role != Role::Condition ? value.copies : value.inputs).push_back(follow(*child, frame));
      }
  }
  return graph_.add(std::move(value));
}

const Provenance* Lineage::follow_name(const Node& name, Frame& frame) {
  if (name.kind == Kind::Name) {
    const auto bound = std::ranges::find(frame.names.rbegin(), frame.names.rend(), name.name, &Provenance::Field::name);
    if (bound != frame.names.rend()) return bound->value;
  }
  for (const Kind kind : {Kind::Param, Kind::Let, Kind::Source, Kind::Flow}) {
    if ((kind == Kind::Param) != (name.kind == Kind::ParamName) || frame.scope != &script_) continue;
    if (const Node* declaration = script_.declared(kind, name.name)) {
      const Yield& yield = yield_of(*declaration);
      if (!frame.controls) return graph_.add({.inputs = yield.controls, .copies = {yield.row}});
      frame.controls->insert(frame.controls->end(), yield.controls.begin(), yield.controls.end());
      return yield.row;
    }
  }
  if (name.name != "existing") return graph_.add({});
  return graph_.add({.kind = Origin::Source, .name = "existing", .scope = frame.scope, .node = &name, .is_open = true});
}

const Provenance* Lineage::follow_call(const Node& call, Frame& frame) {
  Provenance result{Origin::Function, std::string(call.name), frame.scope, &call};
  result.callee = frame.scope->resolve(call).definition;
  result.caller = frame.call;
  if (!result.callee) {
    follow_builtin(call, frame, result);
    return graph_.add(std::move(result));
  }
  result.name = result.callee.full_name();
  result.is_opened =
      opened_calls_ < most_opened_calls && depth_ < deepest_opening && is_worth_opening(result.callee, 0);
  if (result.is_opened) {
    ++opened_calls_;
    result.copies = {open_function(*graph_.add(result), frame)};
  } else {
    for (const Node* argument : call.children) result.inputs.push_back(follow(*argument->value(), frame));
    result.is_open = true;
  }
  return graph_.add(std::move(result));
}

void Lineage::follow_builtin(const Node& call, Frame& frame, Provenance& result) {
  const std::string_view name = call.name;
  const bool keeps_subject = is_any(name, {"first", "last", "nth", "distinct", "sort", "reverse", "flatten", "try",
                                           "nullif", "previous", "last_seen", "without", "rename"});
  for (size_t index = 0; index < call.children.size(); ++index) {
    const Node& argument = *call.children[index];
    const Provenance* value = follow(*argument.value(), frame);
    const bool is_outcome = name == "switch" && index > 0 && (index % 2 == 0 || index + 1 == call.children.size());
    if ((keeps_subject && index == 0) || name == "union" || is_outcome) {
      result.copies.push_back(value);
    } else if (name == "numbered") {
      result.fields = {{"n", graph_.add({})}, {"value", value}};
    } else if (is_any(name, {"without", "rename"}) && argument.value()->kind == Kind::String) {
      result.omitted.push_back(argument.value()->name);
      const Provenance* renamed = graph_.field(*result.copies[0], argument.value()->name);
      if (renamed && name == "rename") result.fields.push_back({argument.name, renamed});
    } else {
      result.inputs.push_back(value);
    }
  }
}

const Provenance* Lineage::open_function(const Provenance& call, Frame& frame) {
  const Node& function = *call.callee.node;
  const std::span<const Node* const> arguments = call.node->children;
  Frame inner{call.callee.scope, &call};
  for (const Node* part : function.children) {
    if (part->kind == Kind::Let) bind(*part, inner);
    if (part->kind != Kind::Parameter) continue;
    const size_t position = inner.names.size();
    auto given = std::ranges::find(arguments, part->name, &Node::name);
    if (given == arguments.end() && position < arguments.size() && arguments[position]->name.empty()) {
      given = arguments.begin() + static_cast<ptrdiff_t>(position);
    }
    const Provenance* value = given != arguments.end() ? follow(*(*given)->value(), frame)
                              : part->value()          ? follow(*part->value(), inner)
                                                       : graph_.add({});
    inner.names.push_back({part->name, value});
  }
  return follow(*function.child(Kind::Return)->value(), inner);
}

/// Only where records go in or out can a part of the result depend on less than the whole call.
bool Lineage::is_worth_opening(const project::Definition& function, int depth) {
  constexpr int deepest_search = 16;
  const Node& node = *function.node;
  if (depth > deepest_search || !node.child(Kind::Return) || node.child(Kind::Sql) || node.child(Kind::Lua))
    return false;
  if (const auto [known, is_new] = worth_opening_.try_emplace(&node); !is_new) return known->second;
  bool found = false;
  syntax::walk(node, [&](const Node& part) {
    found |= part.kind == Kind::Record || part.kind == Kind::RecordType;
    if (found || (part.kind != Kind::NamedType && part.kind != Kind::Call)) return;
    const project::Definition used = function.scope->resolve(part).definition;
    found = used && (part.kind == Kind::NamedType || is_worth_opening(used, depth + 1));
  });
  return worth_opening_[&node] = found;
}

}  // namespace tenon::ide
