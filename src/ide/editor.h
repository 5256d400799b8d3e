#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "ide/changes.h"
#include "project/workspace.h"

namespace tenon::ide {

/// Gathers small edits to scripts that leave the comments and layout around them alone. A line end in a given text
/// becomes the one that the file uses.
class Editor {
 public:
  /// Those of `files` that are links to an edited file change with it.
  explicit Editor(project::Workspace& workspace, std::span<const project::Scope* const> files = {})
      : workspace_(workspace), files_(files) {}

  void replace(const project::Scope& file, Span span, std::string_view text);
  void insert(const project::Scope& file, uint32_t at, std::string_view text) { replace(file, {at, at}, text); }
  /// Also removes its doc comment, and its lines if nothing else is on them.
  void remove(const project::Scope& file, const syntax::Node& node);
  void remove(const project::Scope& file, Span span);
  /// For an argument or parameter: the same, with its comma.
  void remove_item(const project::Scope& file, const syntax::Node& item);
  /// Adds an argument to a call, or a parameter to a function, after the others.
  void append_item(const project::Scope& file, const syntax::Node& owner, std::string_view text);
  /// Adds a declaration after the file's last, or makes a file of it.
  void append_declaration(const project::Scope& file, std::string_view text);
  void create(const std::filesystem::path& path, std::string text);
  /// Adds to a library's `requires`, unless the file may use the prefix already.
  void require(const project::Scope& file, std::string_view prefix);

  /// Refuses if the edits would bring a syntax error, or a name that cannot be found, into a file.
  Changes finish();
  /// The edits, unchecked.
  Changes take();

 private:
  FileChange& change_of(const project::Scope& file);

  project::Workspace& workspace_;
  std::span<const project::Scope* const> files_;
  std::map<std::string, FileChange> changes_;  ///< By the path with its links followed.
  std::set<std::pair<const project::Scope*, std::string>> required_;
};

/// The node with its doc comment.
Span span_with_doc(const syntax::Tree& tree, const syntax::Node& node);
/// The white space that the offset's line starts with.
std::string_view indentation_at(const SourceFile& file, uint32_t offset);

}  // namespace tenon::ide
