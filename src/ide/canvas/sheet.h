#pragma once

#include <deque>
#include <memory>
#include <span>
#include <unordered_map>

#include "check/notes.h"
#include "ide/canvas/part.h"
#include "project/workspace.h"

namespace tenon::ide::canvas {

/// The canvas of one flow, sync or function. It holds until the workspace's next generation.
class Sheet {
 public:
  /// Throws a usage error if the file has no such view.
  Sheet(project::Workspace& workspace, const check::Environment& environment, View view);

  const View& view() const { return view_; }
  project::Workspace& workspace() const { return workspace_; }
  const check::Environment& environment() const { return environment_; }
  /// The file as it is, and with its loose boxes as `let`s. The parts' nodes are of the second.
  const project::Scope& file() const { return file_; }
  const project::Scope& scope() const { return scope_; }
  const syntax::Tree& tree() const { return scope_.tree(); }
  std::string_view text(const Node& node) const { return file_.file().text(node.span); }
  Type type_of(const Node* node) const;

  const Node& declaration() const { return *declaration_; }
  /// What is drawn: a step, the Return, or a sync's Into. With no `map` it is what follows the steps, or null.
  const Node* focus() const { return focus_; }

  std::span<Part* const> steps() const { return steps_; }
  std::span<Part* const> sources() const { return sources_; }
  Part& target() const { return *target_; }
  std::span<Part* const> boxes() const { return boxes_; }
  std::span<Part* const> loops() const { return loops_; }
  std::span<Part* const> rules() const { return rules_; }
  const std::deque<Part>& parts() const { return parts_; }

  /// Throws a usage error for an id that means nothing, or that is of another sort.
  Part& find(const Id& id);
  Part& find(const Id& id, Sort sort);
  /// A field's children, which are made if need be.
  const std::vector<Part*>& children_of(Part& field);
  /// The innermost part that is drawn for this place in the text, or null.
  Part* part_at(Span span) const;
  /// Hands each of the file's diagnostics to the part that it is about.
  void attach(std::span<const Diagnostic> diagnostics);

  /// Whether fields can be added to it.
  bool is_editable(const Part& field) const;
  /// Whether a new name for a value would hide another.
  bool is_taken(const std::string& name) const;

 private:
  Part& add(Sort sort, Id id, std::string name, Part* parent = nullptr);
  void list_steps(const Node& owner, Part* loop);
  void list_rules();
  void choose_focus();

  // In sheet_fields.cpp.
  void bind_names();
  Part& add_root(const Node& binder, std::string name, Type type);
  Part& field_of(Part& parent, std::string_view name);
  void open_small(Part& field);
  const Node* record_shape(const Node* type) const;
  const Node* source_shape(const Node& step) const;
  void declare_target();
  void draw_target();
  void draw_field(Part& field, const Node& expression, Part* loop);
  void draw_members(Part& field, Part* loop);
  Part& draw_loop(Part& field, const Node& query, Part* outer);
  void draw_keys(const Node& condition);

  // In sheet_boxes.cpp.
  void draw_feed(Part& place, Part* loop);
  Part* draw_value(const Node& expression, const Id& id, Part* consumer, Part* loop);
  Part* find_path(const Node& expression);
  Part& draw_box(const Node& expression, const Id& id, Part* consumer, Part* loop);
  void draw_named(const Node& binder, const Id& id, Part* loop);
  Part& add_input(Part& box, std::string name, const Node* expression);
  void add_arguments(Part& box);
  void add_free_paths(Part& box, const Node& below);

  project::Workspace& workspace_;
  const check::Environment& environment_;
  View view_;
  const project::Scope& file_;
  project::Scope scope_;
  check::Notes notes_;
  const Node* declaration_;
  const Node* focus_ = nullptr;

  std::deque<Part> parts_;
  std::unordered_map<Id, Part*> by_id_;
  std::unordered_map<const Node*, Part*> by_node_;
  std::unordered_map<const Node*, Part*> by_binder_;
  std::vector<Part*> steps_, sources_, boxes_, loops_, rules_;
  Part* target_ = nullptr;
};

/// The view that draws a place in a file, if one does.
std::optional<View> view_at(const project::Scope& file, uint32_t offset);
/// Whether the step has a canvas of its own.
bool is_drawable(const Node& step);
/// The id of a field's child.
Id child_id(const Id& parent, std::string_view name);
/// What the comment of a box stands above: the field, argument or step that it fills, or else itself.
const Node* comment_holder(const Part& box);
/// Why a link cannot work, or "".
std::string fault_of_link(const Sheet& sheet, const Part& to);

}  // namespace tenon::ide::canvas
