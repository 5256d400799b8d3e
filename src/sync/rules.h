#pragma once

#include <vector>

#include "engine/eval/evaluate.h"
#include "plan/sync.h"
#include "sync/target.h"

namespace tenon::sync {

/// What one action does to the rows that it applies to.
struct Effect {
  Modification::Kind kind;
  /// The DN comes after the attributes.
  uint32_t attribute;
  /// From 1.
  uint16_t rule;
  /// Null for no values.
  const Column* values;
  /// For each row, its place in `values`, or `no_row` where the action does not apply.
  const uint32_t* places;
};

/// What the rules say of some rows. It lives in their frame's arena.
struct Verdicts {
  /// In the order of the actions.
  std::vector<Effect> effects;
  const uint8_t* aborted;
  /// For each row, the rule that deletes its entry, or 0.
  const uint16_t* deleted_by;
};

/// Runs each rule once for all the rows that it applies to. `events` has each row's `plan::Sync::Event` bits.
Verdicts run_rules(const plan::Sync& sync, engine::Frame& frame, const uint8_t* events, engine::Context& context,
                   Faults& faults);

}  // namespace tenon::sync
