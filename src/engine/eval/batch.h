#pragma once

#include <vector>

#include "base/fault.h"
#include "engine/eval/frame.h"

namespace tenon::engine {

struct StepTally;

/// A row that has left its batch with a fault. It travels on beside the good rows, so that rejects keep their order
/// and a `limit` can still cut it off.
struct BadRecord {
  /// How many of the batch's rows come before it.
  uint32_t position = 0;
  /// Its `row` is a row of `tag`.
  Fault fault;
  const Column* tag = nullptr;
  /// The step of a flow that it is counted for.
  StepTally* step = nullptr;
};

/// The rows that pass from step to step.
struct Batch {
  Frame* frame = nullptr;
  /// In order.
  std::vector<BadRecord> bad;

  size_t size() const { return frame->size(); }
  Arena& arena() const { return frame->arena(); }

  /// Goes on with these rows, which are in order and may repeat.
  void keep(RowNumbers rows);
  /// Goes on with the rows where `mask` is 1, except that those with a fault become bad records.
  void keep_where(const uint8_t* mask, Faults faults);
  void drop_faulty(Faults faults);
  /// The same, and gives the columns for the rows that are left.
  void drop_faulty(Faults faults, std::span<const Column*> columns);
};

/// Sorts by row and leaves the first fault of each.
void keep_first_per_row(Faults& faults);

/// The numbers of the rows where `mask` is 1.
RowNumbers rows_where(Arena& arena, const uint8_t* mask, size_t size);
/// The numbers of the rows where it is 0.
RowNumbers rows_where_not(Arena& arena, const uint8_t* mask, size_t size);

/// 1 where a condition is true, and 0 where it is false or null.
inline const uint8_t* truth(const Column& condition) { return condition.bools(); }

}  // namespace tenon::engine
