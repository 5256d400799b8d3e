#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "base/fault.h"
#include "syntax/tree.h"

namespace tenon::project {

class Scope;
class Workspace;
struct Surroundings;

/// A Function, TypeAlias or Connection node, and the file that holds it. Names inside it resolve in that scope.
struct Definition {
  const Scope* scope = nullptr;
  const syntax::Node* node = nullptr;

  explicit operator bool() const { return node != nullptr; }
  bool operator==(const Definition&) const = default;
  /// "names::full" in a library, else "full".
  std::string full_name() const;
};

/// With neither member set, the name has no prefix and no user defines it: it is a built-in, or unknown.
struct Resolution {
  Definition definition;
  /// To be reported: an unknown library or a name that it lacks, a library missing from `requires`, a name or prefix
  /// that two files define, or a syntax error in another file's definition. `definition` may still hold the likely one.
  std::optional<Diagnostic> problem;
};

/// One parsed file, script or library, and what it can see. A Workspace makes and owns it.
class Scope {
 public:
  Scope(Workspace& workspace, std::filesystem::path path, std::unique_ptr<syntax::Tree> tree);

  const syntax::Tree& tree() const { return *tree_; }
  /// Its `path()` is for messages: relative to the current folder where that is shorter.
  const SourceFile& file() const { return tree_->file(); }
  /// Absolute. Paths in the script are relative to its parent.
  const std::filesystem::path& path() const { return path_; }
  /// Also true for another link to this file.
  bool is_same_file(const Scope& other) const;
  /// The Library node, or null for a script.
  const syntax::Node* library() const { return library_; }
  /// "" for a script.
  std::string_view prefix() const { return library_ ? library_->name : std::string_view(); }
  /// The nearest folder at or above the file with a `tenon.toml`; empty if there is none.
  const std::filesystem::path& project_folder() const;

  /// Finds a Function, TypeAlias or Connection by "name" or "prefix::name". A problem is placed `at`, in this file.
  Resolution resolve(syntax::Kind kind, std::string_view name, Span at = {}) const;
  /// The same for a Call or SqlCall (a function), a NamedType (a type) or a Name (a connection) of this file.
  Resolution resolve(const syntax::Node& use) const;

  /// Every such definition that this file may use, for completion and hints.
  std::vector<Definition> visible(syntax::Kind kind) const;
  /// How this file names a definition: with no prefix if it is local or the file's own.
  std::string spelling(const Definition& definition) const;
  /// The file's own first such declaration, of any kind, or null.
  const syntax::Node* declared(syntax::Kind kind, std::string_view name) const;
  /// The libraries that can be found from here, in the order looked for, required or not.
  std::span<const Scope* const> libraries() const;
  /// The first of them with that prefix, or null.
  const Scope* find_library(std::string_view prefix) const;
  /// False only for a library that neither has nor `requires` the prefix.
  bool may_use(std::string_view prefix) const;
  /// The files and folders of its project and library search that could not be read.
  std::span<const Failure> unreadable() const;

  /// This file's own mistakes: its syntax errors; a function, type or connection named twice in it or its project; a
  /// prefix that is reserved or taken; a required library that is missing; and a declaration that no library may hold.
  Diagnostics diagnostics() const;

 private:
  Resolution resolve_plain(syntax::Kind kind, std::string_view name, Span at) const;
  Resolution resolve_prefixed(syntax::Kind kind, std::string_view prefix, std::string_view name, Span at) const;
  Diagnostic missing_library(std::string_view prefix, Span at) const;
  void check_library(Diagnostics& found) const;
  const Surroundings& surroundings() const;

  Workspace& workspace_;
  std::filesystem::path path_;
  std::unique_ptr<syntax::Tree> tree_;
  const syntax::Node* library_;
  std::vector<const syntax::Node*> by_name_;  ///< The declarations, sorted by name and kind.
  mutable const Surroundings* surroundings_ = nullptr;
  mutable uint64_t generation_ = 0;  ///< The workspace's, when `surroundings_` was looked up.
};

}  // namespace tenon::project
