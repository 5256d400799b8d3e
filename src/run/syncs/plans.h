#pragma once

#include <span>
#include <string>
#include <vector>

#include "run/session.h"
#include "sync/saved_plan.h"

/// Working out a sync's changes in one command, and writing them in another.
namespace tenon::run {

/// The syncs that are named, or else all. Throws a usage error if there are none, or for the name of a flow.
std::vector<size_t> choose_syncs(const plan::Program& program, std::span<const std::string> names);

struct Planned {
  /// A part for each sync. It does not name its script yet.
  sync::SavedPlan plan;
  /// The bad records that `rejects into` would take.
  uint64_t rejected = 0;
};

/// Reads all sources and targets, and writes nothing. A source that is followed is read to its present end.
Planned plan_syncs(const plan::Program& program, const std::vector<size_t>& syncs, Session& session);

/// Writes exactly the plan's changes to the targets of the program's syncs, which need be no more than their `into`.
/// It first refuses a plan that is stale or passes a safety limit. `outcomes` says what was written, also after a
/// throw.
void apply_plan(const sync::SavedPlan& plan, const plan::Program& program, Session& session,
                std::vector<SyncOutcome>& outcomes);

}  // namespace tenon::run
