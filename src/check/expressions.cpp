#include "check/expressions.h"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <ranges>

#include "base/suggest.h"
#include "check/calls.h"
#include "check/coercions.h"
#include "check/constants.h"
#include "check/declarations.h"
#include "check/literals.h"
#include "check/notes.h"
#include "check/operators.h"
#include "check/queries.h"
#include "check/records.h"
#include "check/type_parts.h"
#include "plan/build.h"

namespace tenon::check {
namespace {

/// Whether the name is a field of the `map` of a query around it.
bool is_mapped_field(const Node& use) {
  for (const Node* outer = use.parent; outer; outer = outer->parent) {
    const Node* map = outer->child(Syntax::Map);
    const auto names_it = [&](const Node* member) {
      return member->kind == Syntax::Member && member->variant != syntax::Variant::Short && member->name == use.name;
    };
    if (map && std::ranges::any_of(map->value()->children, names_it)) return true;
  }
  return false;
}

std::string hint_for_name(const Frame& frame, const Node& use) {
  const std::string_view name = use.name;
  std::vector<std::string> candidates;
  for (const Name& known : frame.names | std::views::reverse) {
    const Type record = frame.session.schemas.reveal(innermost(known.type));
    if (record.is(Kind::Record) && record.find_field(name)) {
      return fmt::format("did you mean `{}.{}`?", known.text, spell_field_name(name));
    }
    candidates.emplace_back(known.text);
  }
  if (frame.scope.declared(Syntax::Param, name)) return fmt::format("did you mean `${}`?", name);
  for (const Node* declaration : frame.scope.tree().root().children) {
    if (is_value_declaration(*declaration)) candidates.emplace_back(declaration->name);
  }
  if (std::string nearest = did_you_mean(name, candidates); !nearest.empty()) return nearest;
  if (is_mapped_field(use)) return fmt::format("the fields of `map` are not names: put `let {} = …` before it", name);
  const bool is_function = functions::find_builtin(name) || frame.scope.resolve(Syntax::Function, name).definition;
  return is_function ? fmt::format("to call the function, write `{}(…)`", name) : "";
}

Expr check_name(Frame& frame, const Node& node) {
  const Name* local = node.kind == Syntax::Name ? frame.find(node.name) : nullptr;
  if (local) {
    frame.note_declaration(node, *local->declared);
    return plan::make_reference(ExprKind::Variable, local->slot, local->type, frame.at(node));
  }
  if (const Node* declared = find_value_declaration(frame.scope, node)) {
    frame.note_declaration(node, *declared);
    if (frame.place != Place::Shared) return read_declaration(frame, *declared, node);
    return frame.error(
        codes::misplaced, node,
        fmt::format("`{}` belongs to one script, so a function or type cannot read it", frame.scope.tree().text(node)),
        "pass it to the function as an argument");
  }
  if (node.kind == Syntax::Name) {
    return frame.name_error(codes::unknown_name, node, fmt::format("nothing here is named `{}`", node.name),
                            hint_for_name(frame, node));
  }
  const std::string hint = did_you_mean(node.name, declared_names(frame.scope, Syntax::Param));
  return frame.name_error(codes::unknown_name, node, fmt::format("there is no param `{}`", node.name),
                          hint.empty() ? fmt::format("declare it with `param {}: text`", node.name) : hint);
}

Expr check_if(Frame& frame, const Node& node) {
  Expr condition = check_condition(frame, *node.condition(), "the condition of `if`");
  std::array branches{check_expression(frame, *node.value()), check_expression(frame, *node.child(syntax::Role::Else))};
  if (!is_sound(unify(frame, branches, "the branches of `if`")) || !is_sound(condition.type)) return {};
  return make_if(std::move(condition), std::move(branches[0]), std::move(branches[1]), frame.at(node));
}

Expr check_list(Frame& frame, const Node& node) {
  Expr list{.kind = ExprKind::List, .at = frame.at(node)};
  for (const Node* item : node.all(syntax::Role::Value)) list.operands.push_back(check_expression(frame, *item));
  list.type = Type::list(unify(frame, list.operands, "the items of a list", Records::AllFields));
  return is_sound(list.type) ? fold(frame, std::move(list)) : Expr{};
}

Expr check_brackets(Frame& frame, const Node& node) { return check_expression(frame, *node.value()); }

Expr (*checker_for(Syntax kind))(Frame&, const Node&) {
  switch (kind) {
    case Syntax::Query:
      return check_query;
    case Syntax::If:
      return check_if;
    case Syntax::Binary:
      return check_binary;
    case Syntax::Unary:
      return check_unary;
    case Syntax::Field:
      return check_field;
    case Syntax::Call:
      return check_call;
    case Syntax::Name:
    case Syntax::ParamName:
      return check_name;
    case Syntax::Number:
    case Syntax::Duration:
    case Syntax::String:
    case Syntax::Constant:
      return check_literal;
    case Syntax::List:
      return check_list;
    case Syntax::Record:
      return check_record;
    case Syntax::Brackets:
      return check_brackets;
    default:
      return [](Frame&, const Node&) { return Expr{}; };
  }
}

bool is_path(const Expr& expression) {
  return expression.kind == ExprKind::Variable ||
         (expression.kind == ExprKind::Field && is_path(expression.operands[0]));
}

void note_visible(const Frame& frame) {
  frame.session.notes->visible.clear();
  for (const Name& name : frame.names) {
    if (frame.find(name.text) != &name) continue;
    frame.session.notes->visible.push_back({name.text, frame.session.schemas.reveal(name.type)});
  }
}

}  // namespace

Expr check_expression(Frame& frame, const Node& node) {
  Session& session = frame.session;
  if (!session.may_descend(1, frame.at(node))) return {};
  if (&node == session.focus) note_visible(frame);
  ++session.depth;
  Expr expression = checker_for(node.kind)(frame, node);
  --session.depth;
  const bool builds_type = node.kind == Syntax::Record || node.kind == Syntax::List || node.kind == Syntax::Query;
  if (builds_type && !frame.may_hold(expression.type, node)) expression = {};
  if (!expression.at.file) expression.at = frame.at(node);
  frame.note(node, expression.type);
  return expression;
}

Expr check_condition(Frame& frame, const Node& node, std::string_view what) {
  return coerce(frame, check_expression(frame, node), Kind::Bool, what);
}

Expr HeldValues::hold(Expr value) {
  if (is_path(value)) return value;
  Expr reference = plan::make_reference(ExprKind::Variable, frame_.new_slot(), value.type, value.at);
  hold_in(reference.index, std::move(value));
  return reference;
}

void HeldValues::hold_in(plan::Slot slot, Expr value) {
  lets_.push_back(plan::make_expression(ExprKind::Let, {}, {}, std::move(value)));
  lets_.back().index = slot;
}

Expr HeldValues::around(Expr result) {
  if (!frame_.session.may_descend(static_cast<int>(lets_.size()), result.at)) return {};
  for (Expr& let : lets_ | std::views::reverse) {
    let.type = result.type;
    let.at = result.at;
    let.operands.push_back(std::move(result));
    result = std::move(let);
  }
  return result;
}

Expr with_value(Frame& frame, Expr value, const std::function<Expr(const Expr&)>& body) {
  HeldValues held(frame);
  return held.around(body(held.hold(std::move(value))));
}

Expr make_if(Expr condition, Expr then, Expr otherwise, Location at) {
  Expr choice = plan::make_expression(ExprKind::If, otherwise.type, at, std::move(condition), std::move(then));
  choice.operands.push_back(std::move(otherwise));
  return choice;
}

}  // namespace tenon::check
