#pragma once

#include "engine/eval/evaluate.h"
#include "engine/steps/tally.h"
#include "engine/store/room.h"
#include "plan/liveness.h"

namespace tenon::engine {

/// What a step that holds rows needs to know of its run and its flow.
struct StepSetting {
  Context& context;
  Places& places;
  uint32_t slot_count;
  const plan::LiveSlots& before;
  const plan::LiveSlots& after;
  /// The parts of a tag that errors and rejects will ask for.
  Usage origin;
  StepTally& tally;
  Room room;

  Usage origin_and_sequence() const {
    Usage usage = tag_usage({tag_field::sequence});
    usage.add(origin);
    return usage;
  }
};

}  // namespace tenon::engine
