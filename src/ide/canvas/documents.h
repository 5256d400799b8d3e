#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ide/canvas/folder.h"
#include "ide/changes.h"
#include "project/workspace.h"

namespace tenon::ide::canvas {

/// The scripts of a folder with their unsaved edits, and one history for them all.
class Documents {
 public:
  using Path = std::filesystem::path;
  using Text = std::optional<std::string>;  ///< Absent where there is no such file.

  struct Document {
    Text text;
    Text saved;  ///< What the edits started from.
    Text disk;
    uint64_t revision = 0;

    bool is_dirty() const { return text != saved; }
    bool has_conflict() const { return disk != saved; }
  };

  explicit Documents(const Folder& folder);

  project::Workspace& workspace() { return workspace_; }
  /// Grows whenever anything that was worked out from the folder may be stale.
  uint64_t generation() const { return generation_; }
  const std::map<Path, Document>& all() const { return documents_; }
  /// Throws a usage error unless it is a `.tenon` file that exists, if only here.
  const Document& open(const Path& path);

  /// Makes all that `edit` gives to `apply` one step of the history, or undoes it if `edit` throws. Gives the files.
  std::vector<Path> change(std::string title, const std::function<void()>& edit);
  void apply(const Changes& changes);
  /// As `change`, but it joins the step before if that was typing a moment ago.
  std::vector<Path> type(const Path& path, std::string text);

  std::vector<Path> undo() { return travel(past_, future_); }
  std::vector<Path> redo() { return travel(future_, past_); }
  std::string undo_title() const { return past_.empty() ? "" : past_.back().title; }
  std::string redo_title() const { return future_.empty() ? "" : future_.back().title; }

  /// Takes in what other programs have changed. Under unsaved edits, that is a conflict.
  void look_at_disk();
  std::vector<Path> resolve(const Path& path, bool keep_mine);
  /// Writes every unsaved file, or none. Refuses during a conflict.
  std::vector<Path> save();
  /// For when the server stops: copies the unsaved texts into a hidden folder, and gives the copies.
  std::vector<Path> set_aside() const;

 private:
  struct Step {
    std::string title;
    std::map<Path, Text> texts;  ///< What travelling over the step brings back.
  };

  Document& track(const Path& path);
  void edit(const Path& path, Text text);
  void set(const Path& path, Text text);
  void compare_with_disk();
  std::vector<Path> travel(std::vector<Step>& from, std::vector<Step>& to);

  const Folder& folder_;
  project::Workspace workspace_;
  std::map<Path, Document> documents_;
  std::vector<Step> past_;
  std::vector<Step> future_;
  Step current_;
  std::chrono::steady_clock::time_point last_typed_;
  uint64_t generation_ = 1;
  uint64_t fingerprint_;
};

}  // namespace tenon::ide::canvas
