#include "ide/canvas/sheet.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/usage_error.h"
#include "check/type_parts.h"
#include "functions/coercion.h"
#include "ide/binders.h"
#include "ide/canvas/loose.h"
#include "ide/canvas/spelling.h"

namespace tenon::ide::canvas {
namespace {

bool is_listed(const Node& node) {
  const Syntax kind = node.kind;
  if (node.is_step()) return !is_loose(node);
  return kind == Syntax::Into || kind == Syntax::Rejects || kind == Syntax::SyncKey || kind == Syntax::EntryName ||
         kind == Syntax::Event;
}

bool is_slot(const Node& step, const Node& child) {
  if (step.kind == Syntax::Map || step.kind == Syntax::Into || step.kind == Syntax::Rejects) return false;
  return child.role != syntax::Role::None || child.kind == Syntax::Binding || child.kind == Syntax::SortKey;
}

std::string slot_name(const Node& step, const Node& child, size_t index) {
  if (child.kind == Syntax::Binding) return std::string(child.name);
  if (child.role == syntax::Role::Condition) return "condition";
  if (child.role == syntax::Role::Else) return "message";
  if (step.kind == Syntax::From || step.kind == Syntax::Join) return "input";
  if (step.kind == Syntax::Order || step.kind == Syntax::Distinct) return fmt::format("key {}", index + 1);
  return step.name.empty() ? "value" : std::string(step.name);
}

}  // namespace

Id child_id(const Id& parent, std::string_view name) {
  Id id = parent + '/';
  for (const unsigned char letter : name) {
    const bool is_plain = std::isalnum(letter) || letter >= 0x80 || letter == '_' || letter == '@' || letter == '$';
    is_plain ? id += static_cast<char>(letter) : id += fmt::format("%{:02X}", letter);
  }
  return id;
}

bool is_drawable(const Node& step) {
  if (!step.parent || step.parent->kind == Syntax::Query || step.parent->kind == Syntax::Function) return false;
  if (step.kind == Syntax::From) return &step != step.parent->child(Syntax::From);
  return is_listed(step) && step.kind != Syntax::Extract && step.kind != Syntax::Pause && step.kind != Syntax::Limit &&
         step.kind != Syntax::Into && step.kind != Syntax::Rejects;
}

std::optional<View> view_at(const project::Scope& file, uint32_t offset) {
  for (const Node* declaration : file.tree().root().children) {
    const Syntax kind = declaration->kind;
    if (kind != Syntax::Flow && kind != Syntax::Sync && kind != Syntax::Function) continue;
    if (!contains(declaration->span, {offset, offset})) continue;
    View view{file.path(), kind, std::string(declaration->name)};
    size_t index = 0;
    for (const Node* step : declaration->children) {
      if (!is_listed(*step)) continue;
      // A `let` is drawn on the last canvas, unless a `group` comes between.
      const bool is_on_last =
          step->kind == Syntax::Map ||
          (step->kind == Syntax::Let && std::ranges::none_of(declaration->all(Syntax::Group), [&](const Node* group) {
             return group->span.begin > offset;
           }));
      if (contains(step->span, {offset, offset}) && is_drawable(*step) && !is_on_last)
        view.step = fmt::format("step:{}", index);
      ++index;
    }
    return view;
  }
  return std::nullopt;
}

std::string fault_of_link(const Sheet& sheet, const Part& to) {
  if (!to.feed) return "";
  if (to.feed->is_missing) return fmt::format("there is no `{}` any more", to.feed->name);
  if (to.is_missing) return fmt::format("the target has no field `{}`", to.name);
  if (!to.is_declared || to.link != LinkKind::Value) return "";
  const Type given = sheet.type_of(to.node);
  const bool is_known = check::is_sound(given) && check::is_sound(to.type) &&
                        !check::has_part(to.type, &Type::is_lazy) && !check::has_part(given, &Type::is_lazy);
  if (!is_known || functions::coercion(given, to.type)) return "";
  return fmt::format("`{}` must be {}, but this is {}", to.name, check::describe(to.type), check::describe(given));
}

Sheet::Sheet(project::Workspace& workspace, const check::Environment& environment, View view)
    : workspace_(workspace),
      environment_(environment),
      view_(std::move(view)),
      file_(workspace.open(view_.path)),
      scope_(workspace, file_.path(), parse_with_loose_boxes(file_.tree())),
      declaration_(scope_.declared(view_.kind, view_.name)) {
  if (!declaration_) throw usage_error(fmt::format("{} has no `{}`", file_.file().path(), view_.name));
  notes_ = check::take_notes(scope_, environment);
  list_steps(*declaration_, nullptr);
  list_rules();
  choose_focus();
  bind_names();
  draw_target();
  for (Part* root : sources_) open_small(*root);
  open_small(*target_);
}

Part& Sheet::add(Sort sort, Id id, std::string name, Part* parent) {
  while (by_id_.contains(id)) id += '+';
  Part& part = parts_.emplace_back(Part{.sort = sort, .id = std::move(id), .name = std::move(name), .parent = parent});
  if (parent) parent->children.push_back(&part);
  return *(by_id_[part.id] = &part);
}

void Sheet::list_steps(const Node& owner, Part* loop) {
  size_t index = 0;
  for (const Node* node : owner.children) {
    if (!is_listed(*node)) continue;
    Part& step =
        add(Sort::Step, fmt::format("{}step:{}", loop ? loop->id : "", index++), std::string(node->name), loop);
    step.node = node;
    step.loop = loop;
    by_node_[node] = &step;
    if (!loop) steps_.push_back(&step);
    for (const Node* child : node->children) {
      if (!is_slot(*node, *child)) continue;
      const size_t place = step.children.size();
      Part& slot = add(Sort::Slot, fmt::format("{}:{}", step.id, place), slot_name(*node, *child, place), &step);
      slot.node = child->role == syntax::Role::None ? child->value() : child;
      slot.owner = child;
      slot.loop = loop;
      slot.is_declared = child->role == syntax::Role::Condition || child->role == syntax::Role::Else;
      slot.type = !slot.is_declared ? type_of(slot.node) : child->role == syntax::Role::Else ? Kind::Text : Kind::Bool;
    }
  }
}

void Sheet::list_rules() {
  for (const Node* node : declaration_->all(Syntax::Rule)) {
    Part& rule = add(Sort::Rule, fmt::format("rule:{}", rules_.size()), std::string(node->name));
    rule.node = node;
    rules_.push_back(by_node_[node] = &rule);
    for (const Node* child : node->children) {
      if (child->kind == Syntax::Word || child->role != syntax::Role::None || child->kind == Syntax::Error) continue;
      Part& action = add(Sort::Action, fmt::format("{}:{}", rule.id, rule.children.size()), "", &rule);
      action.node = child;
      by_node_[child] = &action;
    }
  }
}

void Sheet::choose_focus() {
  if (!view_.step.empty()) {
    const auto step = std::ranges::find(steps_, view_.step, &Part::id);
    if (step != steps_.end() && is_drawable(*(*step)->node) && (*step)->node->kind != Syntax::Map) {
      focus_ = (*step)->node;
      return;
    }
    view_.step.clear();
  }
  for (const Syntax last : {Syntax::Return, Syntax::Map, Syntax::Into, Syntax::Rejects}) {
    if (!focus_) focus_ = declaration_->child(last);
  }
}

Type Sheet::type_of(const Node* node) const {
  const auto found = notes_.types.find(node);
  return found == notes_.types.end() ? Type() : found->second;
}

Part& Sheet::find(const Id& id) {
  if (const auto known = by_id_.find(id); known != by_id_.end()) return *known->second;
  // It may be a field of a schema that is not open yet.
  if (id.starts_with("s/") || id.starts_with("t/")) {
    for (size_t slash = id.find('/'); slash != id.npos; slash = id.find('/', slash + 1)) {
      if (const auto above = by_id_.find(id.substr(0, slash)); above != by_id_.end()) children_of(*above->second);
    }
    if (const auto known = by_id_.find(id); known != by_id_.end()) return *known->second;
  }
  throw usage_error(fmt::format("the canvas has no {}", quote_value(id)));
}

Part& Sheet::find(const Id& id, Sort sort) {
  Part& part = find(id);
  if (part.sort != sort) throw usage_error(fmt::format("this cannot be done with {}", quote_value(id)));
  return part;
}

Part* Sheet::part_at(Span span) const {
  for (const Node* node = &tree().node_at(std::min(span.begin + 1, span.end)); node; node = node->parent) {
    const auto found = by_node_.find(node);
    if (found != by_node_.end() && contains(node->span, span)) return found->second;
  }
  return nullptr;
}

void Sheet::attach(std::span<const Diagnostic> diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    Part* part = diagnostic.at.file == &file_.file() ? part_at(diagnostic.at.span) : nullptr;
    if (part) part->problems.push_back(diagnostic);
  }
}

bool Sheet::is_editable(const Part& field) const {
  if (field.shape) return true;
  if (field.sort != Sort::Target || field.is_declared) return false;
  if (&field != target_) return field.record();
  if (view_.step.empty()) return !field.node || field.record();
  return focus_->kind == Syntax::Group || focus_->kind == Syntax::Order || focus_->kind == Syntax::Distinct;
}

bool Sheet::is_taken(const std::string& name) const {
  bool is_used = std::ranges::count(tree().root().children, name, &Node::name) > 0;
  syntax::walk(*declaration_, [&](const Node& node) {
    is_used |= node.name == name && (is_binder(node) || node.kind == Syntax::Name);
  });
  return is_used;
}

}  // namespace tenon::ide::canvas
