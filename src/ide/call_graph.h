#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "project/workspace.h"

namespace tenon::ide {

/// Also true for one definition that is reached through two links to its file.
bool is_same(const project::Definition& one, const project::Definition& other);

/// A Call or SqlCall.
struct CallSite {
  const project::Scope* scope = nullptr;
  const syntax::Node* node = nullptr;
  project::Definition callee;  ///< Absent for a built-in or an unknown function.

  /// The function that holds the call, if one does.
  project::Definition caller() const;
  /// Whether it calls "name" or "prefix::name", however it spells that.
  bool calls(std::string_view full_name) const;
};

/// Every call in the files below a folder, and in the functions elsewhere that those reach. It holds until the
/// workspace's next generation.
class CallGraph {
 public:
  /// Throws a usage error if there is no such folder or file.
  CallGraph(project::Workspace& workspace, const std::filesystem::path& folder);

  project::Workspace& workspace() const { return workspace_; }
  const std::filesystem::path& folder() const { return folder_; }
  std::span<const project::Scope* const> files() const { return listing_.scopes; }
  bool holds(const project::Scope& scope) const;
  /// In the order of files and places. Those outside the folder come last.
  std::span<const CallSite> calls() const { return calls_; }
  std::vector<const CallSite*> calls_of(const project::Definition& function) const;

  /// The functions with this full name that the files hold or can see. Projects may each have their own.
  std::vector<project::Definition> find(std::string_view full_name) const;
  /// The usage error for a name that `find` does not know.
  Failure unknown(std::string_view full_name) const;

  std::span<const Failure> unreadable() const { return listing_.unreadable; }
  /// Why calls may be missing: a Failure for each file that cannot be read or has a syntax error.
  std::vector<Failure> gaps() const;

 private:
  void add_calls(const project::Scope& scope, const syntax::Node& below);
  std::vector<project::Definition> functions() const;

  project::Workspace& workspace_;
  std::filesystem::path folder_;
  project::Listing listing_;
  std::vector<CallSite> calls_;
  std::unordered_map<std::string, std::vector<size_t>> by_callee_;  ///< By full name.
};

/// The file's own diagnostics, and the problem of each function or type that it names.
Diagnostics name_problems(const project::Scope& scope);
/// Names the first syntax error of a file that has one.
Failure syntax_failure(const project::Scope& scope);

}  // namespace tenon::ide
