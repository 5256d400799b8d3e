#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/state_file.h"

namespace tenon::run {

/// All that a following run needs to go on from a moment at which its targets were whole.
struct Checkpoint {
  struct Source {
    std::string place;
    std::string position;
  };

  /// Tells this state's marks in a database from those of any other.
  std::string mark_name;
  int64_t number = 0;
  std::vector<std::string> flows;
  std::map<std::string, Source> sources;
  std::string steps;
  std::string file_lengths;
};

/// The checkpoints of one script. Where a database commits after the checkpoint is saved, the one before is kept too,
/// and the mark in the database tells which of them counts.
class CheckpointFile {
 public:
  explicit CheckpointFile(const std::string& state_prefix);

  /// `read_mark` gives nothing if no target keeps marks.
  Checkpoint load(const std::function<std::optional<int64_t>(const std::string& name)>& read_mark);
  void save(const Checkpoint& checkpoint, bool awaits_mark);
  /// Much quicker than `save`. It outlasts the process, but counts only until the machine restarts.
  void jot(const Checkpoint& checkpoint);

  std::string journal_path() const { return file_.path() + ".lengths"; }

 private:
  Checkpoint newest_jotted(Checkpoint newest) const;

  io::StateFile file_;
  /// Written in turn, so that one is always whole.
  io::StateFile jottings_[2];
  size_t jotted_ = 0;
  std::string boot_;
  std::string latest_;
};

}  // namespace tenon::run
