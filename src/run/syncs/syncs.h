#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "connect/connectors.h"
#include "engine/engine.h"
#include "sync/changes.h"

namespace tenon::run {

class SyncJob;

/// What one sync wrote.
struct SyncOutcome {
  size_t flow = 0;
  sync::Counts written;
  /// With `Syncs::keeps_changes`: one for each commit. Each change says whether it was written.
  std::vector<std::shared_ptr<const sync::Changes>> changes;
};

/// The syncs of one command. Each holds the lock on its state from its first opening to the end.
class Syncs {
 public:
  explicit Syncs(connect::Connectors& connectors);
  ~Syncs();

  /// `--allow-deletes`
  uint64_t allowed_deletes = 0;
  bool keeps_changes = false;
  /// Changes are worked out, but neither refused nor written.
  bool only_plans = false;
  /// Of the engine that is running.
  engine::Context* globals = nullptr;

  /// The `into` of a flow that has a sync. A following run opens it again after each commit.
  std::unique_ptr<connect::Destination> open(const plan::Program& program, size_t flow);
  /// After the last row, and before any target is prepared: finds the leavers, and applies the safety limits.
  void settle(const plan::Program& program, engine::Outcome& outcome);
  /// That of the latest opening; null if there was none.
  SyncJob* job_of(const std::string& name);
  std::vector<SyncOutcome> outcomes() const;

 private:
  struct Kept;

  /// Gives false, after a warning, if a row that feeds the sync was rejected.
  bool has_all_rows(const plan::Program& program, size_t flow, const engine::Outcome& outcome) const;

  connect::Connectors& connectors_;
  std::map<size_t, std::unique_ptr<Kept>> kept_;
};

}  // namespace tenon::run
