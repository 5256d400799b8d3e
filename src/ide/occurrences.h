#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "check/environment.h"
#include "project/workspace.h"

/// Every place that names what the cursor is on.
namespace tenon::ide {

struct Search {
  project::Workspace& workspace;
  /// Other files are looked for in the first of these that holds the file, or else in its project or folder.
  std::span<const std::filesystem::path> folders;
  const check::Environment& environment;
};

struct Occurrence {
  const project::Scope* scope;
  const syntax::Node* node;
  bool declares = false;
};

std::vector<Occurrence> find_occurrences(const Search& search, const project::Scope& scope, uint32_t offset);

struct Replacement {
  const project::Scope* scope;
  Span span;
  std::string text;
};

/// The edits that give it a new name. Throws a `Failure` if it cannot be renamed, or if the name would clash.
std::vector<Replacement> rename_at(const Search& search, const project::Scope& scope, uint32_t offset,
                                   const std::string& typed_name);

}  // namespace tenon::ide
