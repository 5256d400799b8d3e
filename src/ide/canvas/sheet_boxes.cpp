// The boxes in the middle of a canvas.
#include <fmt/format.h>
#include <algorithm>

#include "check/declarations.h"
#include "ide/binders.h"
#include "ide/callee.h"
#include "ide/canvas/sheet.h"
#include "ide/canvas/spelling.h"

namespace tenon::ide::canvas {
namespace {

std::string operand_name(const Node& owner, const Node& operand, size_t index) {
  if (owner.kind == Syntax::If) return index == 0 ? "if" : index == 1 ? "then" : "else";
  if (owner.kind == Syntax::List) return std::to_string(index + 1);
  if (owner.kind == Syntax::Field) return "record";
  return operand.role == syntax::Role::Left ? "a" : operand.role == syntax::Role::Right ? "b" : "value";
}

}  // namespace

const Node* comment_holder(const Part& box) {
  const Node* outer = box.node->parent;
  const bool is_whole = outer->kind == Syntax::Member || outer->kind == Syntax::Argument || outer->is_step() ||
                        outer->kind == Syntax::Binding || outer->kind == Syntax::Assign ||
                        (outer->kind == Syntax::Return && outer->variant != Variant::Short);
  return is_whole ? outer : box.node;
}

void Sheet::draw_feed(Part& place, Part* loop) {
  place.loop = loop;
  const bool is_shown_in_place = place.sort == Sort::Input && place.node && is_literal(*place.node);
  if (!is_null(place.node) && !is_shown_in_place) place.feed = draw_value(*place.node, place.id + "~", &place, loop);
}

Part* Sheet::draw_value(const Node& expression, const Id& id, Part* consumer, Part* loop) {
  const Node& bare = without_brackets(expression);
  if (bare.kind == Syntax::Error) return nullptr;
  Part* known = find_path(bare);
  return known ? known : &draw_box(bare, id, consumer, loop);
}

Part* Sheet::find_path(const Node& expression) {
  if (expression.kind == Syntax::Field) {
    Part* owner = find_path(*expression.value());
    return owner && owner->sort != Sort::Box ? &field_of(*owner, expression.name) : nullptr;
  }
  if (!path_root(expression)) return nullptr;
  const Node* binder = expression.kind == Syntax::Name ? binder_of(expression) : nullptr;
  if (!binder) binder = check::find_value_declaration(scope_, expression);
  if (const auto known = by_binder_.find(binder); known != by_binder_.end()) return known->second;
  const std::string name(text(expression));
  if (const auto known = by_id_.find(child_id("s", name)); known != by_id_.end()) return known->second;
  Part& root = add_root(binder ? *binder : expression, name, type_of(&expression));
  root.is_missing = !binder && root.type.is(Kind::Invalid);
  return &root;
}

void Sheet::draw_named(const Node& binder, const Id& id, Part* loop) {
  Part& box = draw_box(without_brackets(*binder.value()), id + "~", nullptr, loop);
  box.name = binder.name;
  box.owner = &binder;
  box.comment = tree().doc(binder);
  by_binder_[&binder] = &box;
}

Part& Sheet::draw_box(const Node& expression, const Id& id, Part* consumer, Part* loop) {
  Part& box = add(Sort::Box, id, "");
  box.parent = consumer;
  box.node = &expression;
  box.type = type_of(&expression);
  box.loop = loop;
  box.comment = tree().doc(*comment_holder(box));
  by_node_[&expression] = &box;
  if (find_path(expression)) {
    add_input(box, "value", &expression);
  } else if (expression.kind == Syntax::Call) {
    add_arguments(box);
  } else if (expression.kind == Syntax::Query) {
    add_free_paths(box, expression);
  } else if (expression.kind == Syntax::Record) {
    for (const Node* member : expression.children) {
      if (member->value()) add_input(box, member->name.empty() ? "..." : std::string(member->name), member->value());
    }
  } else if (!is_literal(expression)) {
    for (const Node* operand : expression.children) {
      add_input(box, operand_name(expression, *operand, box.children.size()), operand);
    }
  }
  boxes_.push_back(&box);
  return box;
}

Part& Sheet::add_input(Part& box, std::string name, const Node* expression) {
  Part& input = add(Sort::Input, fmt::format("{}{}", box.id, box.children.size()), std::move(name), &box);
  input.node = expression;
  input.owner = box.node;
  draw_feed(input, box.loop);
  return input;
}

void Sheet::add_arguments(Part& box) {
  std::vector<const Node*> left = box.node->all(Syntax::Argument);
  const auto take = [&](std::string_view name) -> const Node* {
    const auto found = std::ranges::find(left, name, &Node::name);
    if (found == left.end()) return nullptr;
    const Node* value = (*found)->value();
    left.erase(found);
    return value;
  };
  for (const Callee::Parameter& parameter : find_callee(scope_, *box.node).value_or(Callee()).parameters) {
    for (bool is_first = true, has_more = true; has_more; is_first = false) {
      const Node* given = take(parameter.name);
      if (!given) given = take("");
      Part& input = add_input(box, parameter.name, given);
      input.comment = parameter.documentation;
      input.signature = parameter.label;
      input.is_optional = parameter.label.find_first_of("?=") != std::string::npos || !is_first;
      input.is_item = parameter.repeats;
      has_more = parameter.repeats && given;
    }
  }
  for (const Node* extra : left) {
    add_input(box, extra->name.empty() ? std::to_string(box.children.size() + 1) : std::string(extra->name),
              extra->value());
  }
}

void Sheet::add_free_paths(Part& box, const Node& below) {
  if (const Node* root = path_root(below)) {
    const Node* binder = binder_of(*root);
    if (!binder || !contains(box.node->span, binder->span)) add_input(box, one_line(text(below)), &below);
    return;
  }
  for (const Node* child : below.children) add_free_paths(box, *child);
}

}  // namespace tenon::ide::canvas
