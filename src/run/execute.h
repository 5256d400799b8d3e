#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/engine.h"
#include "run/session.h"

namespace tenon::run {

/// What became of one `into` or `rejects into`.
struct TargetOutcome {
  size_t flow = 0;
  bool holds_rejects = false;
  std::string name;        ///< For messages.
  bool is_direct = false;  ///< It keeps what was written, even if the run fails.
  bool committed = false;
  std::optional<uint64_t> rows_kept;  ///< Where the target counts them itself.
};

struct Result : engine::Outcome {
  /// Those that were opened, in the order declared.
  std::vector<TargetOutcome> targets;
  std::vector<SyncOutcome> syncs;
};

/// Opens the flows' targets, runs the flows, and commits the targets if all succeed. A failure is in the result.
/// Flows that never end start after the others have committed, and run until the session is interrupted.
Result execute(const plan::Program& program, const std::vector<size_t>& flows, Session& session);

}  // namespace tenon::run
