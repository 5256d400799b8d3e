#pragma once

#include <deque>

#include "connect/follow/appended_files.h"
#include "run/execute.h"
#include "run/follow/checkpoint.h"
#include "run/follow/rolling_target.h"

namespace tenon::run {

/// The targets of the following flows, and the checkpoint that they agree with.
class StreamTargets {
 public:
  /// Finds the checkpoint to resume from, takes back what was written after it, and opens the targets.
  StreamTargets(const plan::Program& program, const std::vector<size_t>& flows, Session& session, CheckpointFile& file);

  const Checkpoint& resumed() const { return resumed_; }
  formats::Writer& writer(size_t flow, bool holds_rejects);
  void open_for_round();
  /// Commits the targets and the checkpoint together. After the last, no later run takes anything back.
  enum class Commit : uint8_t { Quick, ToDisk, Last };
  void commit(Checkpoint checkpoint, Commit kind);
  /// A database's commit is on disk at once, so the checkpoint must be too.
  bool allows_quick_commit() const;

  bool needs_rotation() const { return files_->needs_rotation(); }
  /// The least `rotate:` size.
  size_t rotation_size() const;
  /// Counting the rows that a target has kept may wait for its server.
  std::vector<TargetOutcome> outcomes(bool counts_kept) const;

 private:
  struct Target {
    TargetOutcome outcome;
    const plan::Endpoint& endpoint;
    connect::Connector& connector;
    /// False for the rejects of a flow that ends, such as a lookup's input.
    bool rolls;
    bool keeps_marks = false;
    RollingTarget writer;
  };

  void add(size_t flow, bool holds_rejects, Session& session);

  const plan::Program& program_;
  CheckpointFile& file_;
  Checkpoint resumed_;
  int64_t number_ = 0;
  std::optional<connect::AppendedFiles> files_;
  connect::Claims whole_files_;
  std::deque<Target> targets_;
};

}  // namespace tenon::run
