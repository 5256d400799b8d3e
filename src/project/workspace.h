#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/fault.h"
#include "project/scope.h"

namespace tenon::project {

/// The scripts and libraries in some folder, and the files and folders there that could not be read.
struct Listing {
  std::vector<const Scope*> scopes;  ///< In the order of their paths.
  std::vector<Failure> unreadable;
};

/// Finds projects and libraries on disk, and parses each file once, when it is first needed. For one thread.
class Workspace {
 public:
  /// Also looks for libraries in the folders of `TENON_PATH`.
  Workspace();
  ~Workspace();

  /// Throws a Failure if the file cannot be read.
  const Scope& open(const std::filesystem::path& file);
  /// The file, or every `.tenon` file below the folder, outside hidden folders.
  Listing open_all(const std::filesystem::path& file_or_folder);

  /// The libraries that a script in the folder could use, in the order looked for.
  Listing libraries_at(const std::filesystem::path& folder);

  /// Has this text stand for the file, which need not exist. The file's earlier Scope and tree are destroyed.
  const Scope& set_text(const std::filesystem::path& file, std::string text);
  /// Undoes `set_text`, and destroys the file's Scope.
  void forget_text(const std::filesystem::path& file);
  /// Another workspace with the same texts set, in which to try a change.
  std::unique_ptr<Workspace> fork() const;
  /// Looks at the disk again, and destroys the Scope of each file that has changed there.
  void refresh();

  /// Grows with each `set_text`, `forget_text` and `refresh`: whatever was resolved before may then be stale.
  uint64_t generation() const { return generation_; }
  /// The path as messages show it.
  std::string display(const std::filesystem::path& absolute) const;

 private:
  friend class Scope;
  struct State;

  const Surroundings& surroundings(const std::filesystem::path& folder);

  std::unique_ptr<State> state_;
  uint64_t generation_ = 1;
};

}  // namespace tenon::project
