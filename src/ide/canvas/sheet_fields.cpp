// The trees on either side of a canvas.
#include <fmt/format.h>
#include <algorithm>

#include "check/type_parts.h"
#include "ide/binders.h"
#include "ide/canvas/loose.h"
#include "ide/canvas/sheet.h"
#include "ide/canvas/spelling.h"

namespace tenon::ide::canvas {
namespace {

bool is_loop(const Node& expression) { return expression.kind == Syntax::Query && expression.child(Syntax::Map); }

bool is_single_record(const Node& expression) {
  return expression.kind == Syntax::List && expression.children.size() == 1 &&
         expression.children[0]->kind == Syntax::Record;
}

struct Bound {
  const Node* binder;
  Type type;
  bool is_box;
};

}  // namespace

const Node* Sheet::record_shape(const Node* type) const {
  constexpr int most_aliases = 100;
  for (int hops = 0; type && type->kind != Syntax::RecordType && hops < most_aliases; ++hops) {
    const Node* alias = type->kind == Syntax::NamedType ? scope_.declared(Syntax::TypeAlias, type->name) : nullptr;
    type = alias ? alias->type() : type->kind == Syntax::ListType ? type->type() : nullptr;
  }
  return type && type->kind == Syntax::RecordType ? type : nullptr;
}

const Node* Sheet::source_shape(const Node& step) const {
  if (step.kind == Syntax::Parameter || step.kind == Syntax::Source) return record_shape(step.type());
  const bool reads_name =
      (step.kind == Syntax::From || step.kind == Syntax::Join) && step.value()->kind == Syntax::Name;
  const Node* source = reads_name ? scope_.declared(Syntax::Source, step.value()->name) : nullptr;
  return source ? record_shape(source->type()) : nullptr;
}

Part& Sheet::add_root(const Node& binder, std::string name, Type type) {
  Part& root = add(Sort::Source, child_id("s", name), name);
  root.type = std::move(type);
  root.owner = &binder;
  root.shape = source_shape(binder);
  if (binder.kind == Syntax::Parameter || binder.kind == Syntax::Param) root.comment = tree().doc(binder);
  sources_.push_back(&root);
  return *(by_binder_[&binder] = &root);
}

void Sheet::bind_names() {
  const bool is_function = view_.kind == Syntax::Function;
  std::vector<Bound> names;
  std::vector<const Node*> loose;
  const auto bind = [&](const Node& binder) {
    std::erase_if(names, [&](const Bound& hidden) { return !hidden.is_box && hidden.binder->name == binder.name; });
    names.push_back({&binder, type_of(&binder), binder.kind == Syntax::Let});
  };
  for (const Node* step : declaration_->children) {
    if (step == focus_ && !is_function) break;
    if (is_loose(*step)) {
      loose.push_back(step);
      continue;
    }
    if (!is_function && step->is_step()) loose.clear();
    if (step->kind == Syntax::Extract) names.clear();
    if (step->kind == Syntax::Group) {
      for (Bound& name : names) name = {name.binder, Type::list(name.type), false};
    }
    if (step->kind == Syntax::Group || step->kind == Syntax::Extract) {
      for (const Node* part : step->children) {
        if (is_binder(*part)) bind(*part);
      }
    } else if (is_binder(*step) && step->variant != Variant::Semi && step->variant != Variant::Anti) {
      bind(*step);
    }
  }
  for (const Bound& name : names) {
    if (!name.is_box) add_root(*name.binder, std::string(name.binder->name), name.type);
  }
  for (const Node* param : is_function ? std::vector<const Node*>() : tree().root().all(Syntax::Param)) {
    add_root(*param, fmt::format("${}", param->name), type_of(param));
  }
  for (const Bound& name : names) {
    if (name.is_box) draw_named(*name.binder, fmt::format("let:{}", name.binder->name), nullptr);
  }
  for (size_t index = 0; index < loose.size(); ++index) {
    Part& box = draw_box(without_brackets(*loose[index]->value()), fmt::format("loose:{}~", index), nullptr, nullptr);
    box.owner = loose[index];
    box.is_loose = true;
  }
}

const std::vector<Part*>& Sheet::children_of(Part& field) {
  const bool has_type = field.sort == Sort::Source || (field.sort == Sort::Target && field.is_declared);
  if (!has_type || std::exchange(field.has_children, true)) return field.children;
  const Type record = check::innermost(field.type);
  if (!record.is(Kind::Record)) return field.children;
  std::unordered_map<std::string_view, const Node*> declarations;
  if (field.shape) {
    for (const Node* declaration : field.shape->all(Syntax::FieldType)) declarations[declaration->name] = declaration;
  }
  for (const Field& each : record.fields()) {
    Part& child = add(field.sort, child_id(field.id, each.name), each.name, &field);
    child.type = each.type;
    child.is_declared = field.is_declared;
    child.declaration = declarations[each.name];
    if (child.declaration) child.shape = record_shape(child.declaration->type());
  }
  return field.children;
}

Part& Sheet::field_of(Part& parent, std::string_view name) {
  children_of(parent);
  const Id id = child_id(parent.id, name);
  if (const auto known = by_id_.find(id); known != by_id_.end()) return *known->second;
  Part& child = add(parent.sort, id, std::string(name), &parent);
  child.is_missing = parent.sort == Sort::Source || parent.is_declared;
  return child;
}

void Sheet::open_small(Part& field) {
  constexpr int deepest_open = 6;
  int most_open = 30;
  const bool is_lazy = check::innermost(field.type).is_lazy();
  if (!is_lazy || !field.parent || check::is_within(field.type, deepest_open, most_open, true)) children_of(field);
  for (Part* child : field.children) open_small(*child);
}

void Sheet::declare_target() {
  Part& root = *target_;
  if (view_.kind == Syntax::Function) {
    root.name = "result";
    root.shape = record_shape(declaration_->type());
    if (declaration_->type()) root.type = type_of(declaration_);
  } else if (const Node* into = declaration_->child(Syntax::Into)) {
    const Node* endpoint = into->value();
    if (const Node* named =
            endpoint->kind == Syntax::Name ? scope_.declared(Syntax::Target, endpoint->name) : nullptr) {
      root.name = named->name;
      root.shape = record_shape(named->type());
      endpoint = named->value();
    }
    root.type = type_of(endpoint);
  }
  root.is_declared = !root.type.is(Kind::Invalid);
}

void Sheet::draw_target() {
  Part& root = *(target_ = &add(Sort::Target, "t", view_.name));
  if (view_.step.empty()) {
    declare_target();
    if (focus_ && (focus_->kind == Syntax::Map || focus_->kind == Syntax::Return)) {
      return draw_field(root, *focus_->value(), nullptr);
    }
    if (view_.kind == Syntax::Flow && !sources_.empty()) {
      root.feed = sources_.front();
      root.link = LinkKind::Spread;
      if (!root.is_declared) root.type = root.feed->type;
      for (Part* given : children_of(*root.feed)) {
        Part& field = field_of(root, given->name);
        if (!field.is_declared) field.type = given->type;
        field.feed = given;
        field.link = LinkKind::Spread;
      }
    }
    for (const Part* rule : rules_) {
      for (const Node* assign : rule->node->all(Syntax::Assign)) {
        Part& field = field_of(root, assign->name);
        // A directory's attributes, and `dn`, are in no shape.
        field.is_missing = false;
        if (field.node) continue;
        field.owner = assign;
        field.node = assign->value();
        if (!field.is_declared) field.type = type_of(field.node);
        draw_feed(field, nullptr);
      }
    }
  } else if (focus_->kind == Syntax::Join) {
    const Type input = type_of(focus_->value());
    root.name = focus_->name;
    root.type = input.is(Kind::List) ? input.item() : Type();
    root.is_declared = true;
    by_binder_[focus_] = &root;
    draw_keys(*focus_->condition());
  } else {
    root.type = Type::record({});
    root.children = by_node_.at(focus_)->children;
    for (Part* slot : root.children) draw_feed(*slot, nullptr);
  }
}

void Sheet::draw_keys(const Node& condition) {
  const Node& bare = without_brackets(condition);
  if (bare.variant == Variant::And) {
    for (const Node* side : bare.children) draw_keys(*side);
  }
  if (bare.variant != Variant::Equal) return;
  for (const size_t side : {0, 1}) {
    const Node* root = path_root(*bare.children[side]);
    if (!root || binder_of(*root) != focus_) continue;
    Part& field = *find_path(*bare.children[side]);
    if (field.node) continue;
    field.node = bare.children[1 - side];
    field.owner = &condition;
    field.link = LinkKind::Key;
    return draw_feed(field, nullptr);
  }
}

void Sheet::draw_field(Part& field, const Node& expression, Part* loop) {
  const Node& bare = without_brackets(expression);
  field.node = field.body = &expression;
  field.loop = loop;
  field.feed = nullptr;
  field.link = LinkKind::Value;
  if (!field.is_declared) field.type = type_of(&expression);
  if (is_loop(bare)) {
    loop = &draw_loop(field, bare, loop);
    field.body = &without_brackets(*bare.child(Syntax::Map)->value());
  } else if (is_single_record(bare)) {
    field.body = bare.children[0];
  } else if (bare.kind == Syntax::Record) {
    field.body = &bare;
  } else {
    return draw_feed(field, loop);
  }
  if (!field.is_declared && !field.type.is_nested()) {
    field.type = bare.kind == Syntax::Record ? Type::record({}) : Type::list(Type::record({}));
  }
  if (field.record()) return draw_members(field, loop);
  children_of(field);
  Part& item = add(Sort::Target, field.id + "/-", "item", &field);
  item.is_item = true;
  item.is_declared = field.is_declared && field.is_list() && !field.type.item().is_nested();
  item.type = item.is_declared ? field.type.item() : Type();
  draw_field(item, *field.body, loop);
}

void Sheet::draw_members(Part& field, Part* loop) {
  for (const Node* member : field.record()->children) {
    if (member->kind == Syntax::Member) {
      Part& child = field_of(field, member->name);
      if (child.node) continue;
      child.owner = member;
      child.comment = tree().doc(*member);
      by_node_[member] = &child;
      draw_field(child, *member->value(), loop);
    } else if (member->kind == Syntax::Spread) {
      Part* from = draw_value(*member->value(), fmt::format("{}...{}~", field.id, field.children.size()), &field, loop);
      const Type record = type_of(member->value());
      if (!from || !record.is(Kind::Record)) continue;
      for (const Field& copied : record.fields()) {
        Part& child = field_of(field, copied.name);
        if (child.node) continue;
        if (!child.is_declared) child.type = copied.type;
        child.owner = member;
        child.loop = loop;
        child.feed = from->sort == Sort::Source ? &field_of(*from, copied.name) : from;
        child.link = LinkKind::Spread;
      }
    }
  }
}

Part& Sheet::draw_loop(Part& field, const Node& query, Part* outer) {
  const Node& first = *query.child(Syntax::From);
  Part& loop = add(Sort::Loop, field.id + "*", std::string(first.name));
  loop.node = &query;
  loop.parent = &field;
  loop.loop = outer;
  loops_.push_back(&loop);
  list_steps(query, &loop);
  for (const Node* step : query.children) {
    if (step->kind == Syntax::Let) draw_named(*step, fmt::format("{}let:{}", loop.id, step->name), &loop);
    for (const Node* key : step->all(Syntax::Binding)) {
      draw_named(*key, fmt::format("{}key:{}", loop.id, key->name), &loop);
    }
    if (step->kind != Syntax::From && step->kind != Syntax::Join) continue;
    const bool is_first = step == &first;
    Part* list = draw_value(*step->value(), fmt::format("{}{}~", loop.id, step->name), is_first ? &field : nullptr,
                            is_first ? outer : &loop);
    if (!list) continue;
    by_binder_[step] = list;
    loop.items.emplace_back(list, step->name);
    if (is_first) field.feed = list;
  }
  field.link = LinkKind::Loop;
  return loop;
}

}  // namespace tenon::ide::canvas
