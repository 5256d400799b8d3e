#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ide/canvas/sheet.h"
#include "ide/editor.h"

namespace tenon::ide::canvas {

/// What a gesture comes to.
struct Outcome {
  struct Offer {
    std::string convert;  ///< With `…` for the value: "int(…)".
    std::string label;
  };

  Changes changes;
  std::vector<Id> select;
  std::optional<View> open;
  /// In place of changes, for a link whose types differ.
  std::vector<Offer> offers;
};

/// The text edits of one gesture to one file.
class Edit {
 public:
  /// Each refuses a file that has a syntax error.
  Edit(project::Workspace& workspace, const project::Scope& file);
  explicit Edit(const Sheet& sheet);

  const project::Scope& scope() const { return scope_; }
  std::string_view margin(const Node& node) const { return indentation_at(scope_.file(), node.span.begin); }

  void replace(Span span, std::string_view text) { editor_.replace(scope_, span, text); }
  void insert(uint32_t at, std::string_view text) { replace({at, at}, text); }
  void remove(const Node& node) { editor_.remove(scope_, node); }
  void set_expression(const Node& expression, std::string_view text);
  void set_doc(const Node& node, std::string_view comment);
  void swap(const Node& one, const Node& other);

  /// For a Record or RecordType, or the block of a declaration or rule. Lines are indented to fit.
  void append_entries(const Node& holder, std::span<const std::string> entries);
  void append_argument(const Node& call, std::string_view text) { editor_.append_item(scope_, call, text); }
  /// For members, fields, keys and arguments, with their commas. It takes all that go at once.
  void remove_entries(std::span<const Node* const> entries);
  /// Adds a step or other part of a block above another, and above its comments. With none, it goes last.
  void insert_before(const Node& holder, const Node* next, std::string_view text);
  /// Before the first flow or sync.
  void declare(std::string_view text);
  void require(std::string_view prefix) { editor_.require(scope_, prefix); }
  void append_declaration(std::string_view text) { editor_.append_declaration(scope_, text); }

  /// These need a sheet. The first adds a step or part just above what is drawn, and above its loose boxes.
  void add_above_focus(std::string_view text);
  /// Gives the id of the box.
  Id add_loose(std::string_view expression);
  void remove_loose(const Part& box);
  /// Turns `function f(x) = e` into a block, with these parts before and after its `return`.
  void add_function_part(std::string_view text, bool is_before_result);

  /// A comment within what was replaced is kept, on a line above. Refuses to leave a syntax error.
  Outcome finish(std::vector<Id> select = {});

 private:
  bool starts_line(uint32_t offset) const;
  void open_function_body();
  void rescue_comments(std::vector<TextEdit>& edits) const;

  const Sheet* sheet_ = nullptr;
  const project::Scope& file_;
  const project::Scope& scope_;
  Editor editor_;
  std::vector<std::string> parts_before_, parts_after_;
  size_t loose_count_ = 0;
};

}  // namespace tenon::ide::canvas
