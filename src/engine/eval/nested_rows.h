#pragma once

#include <vector>

#include "engine/eval/batch.h"
#include "engine/eval/evaluate.h"

namespace tenon::engine {

/// Thrown where a nested query would hold too many rows at once, so that it runs again on fewer outer rows.
struct TooManyRows {
  size_t pieces_needed;
};

/// The rows of a nested query on their way through its steps. Each is tagged with its owner, the outer row that it is
/// for, and the rows of one owner stay together.
struct NestedRows {
  NestedRows(Frame& outer, Context& context, Faults& outer_faults);

  const int64_t* owners() const { return batch.frame->tag()->ints(); }
  /// Goes on with rows that see only the outer names.
  void restart(RowNumbers new_owners);
  /// Makes the bad records their owners' faults. No later `limit` can cut them off.
  void settle_bad_records();
  /// Throws `TooManyRows` if that many are better split.
  void make_room_for(size_t count) const;

  Frame& outer;
  Context& context;
  Faults& outer_faults;
  Batch batch;
  /// The slots that its steps have bound so far.
  std::vector<plan::Slot> own_slots;
};

void run_nested_join(const plan::Join& join, NestedRows& rows);

}  // namespace tenon::engine
