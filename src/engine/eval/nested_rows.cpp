#include "engine/eval/nested_rows.h"

#include <algorithm>

namespace tenon::engine {
namespace {

void tag_with_owners(Frame& frame, RowNumbers owners) {
  int64_t* tags = frame.arena().allocate<int64_t>(owners.size());
  std::ranges::copy(owners, tags);
  frame.set_tag(&make_column(frame.arena(), owners.size(), tags));
}

}  // namespace

NestedRows::NestedRows(Frame& outer, Context& context, Faults& outer_faults)
    : outer(outer), context(context), outer_faults(outer_faults), batch{&outer.view()} {
  tag_with_owners(*batch.frame, all_rows(outer.arena(), outer.size()));
}

void NestedRows::restart(RowNumbers new_owners) {
  settle_bad_records();
  batch.frame = &outer.select(new_owners);
  tag_with_owners(*batch.frame, new_owners);
}

void NestedRows::settle_bad_records() {
  for (BadRecord& record : batch.bad) {
    record.fault.row = static_cast<uint32_t>(record.tag->ints()[record.fault.row]);
    outer_faults.push_back(std::move(record.fault));
  }
  batch.bad.clear();
}

void NestedRows::make_room_for(size_t count) const {
  constexpr size_t most_rows = size_t{1} << 17;
  if (count > most_rows && outer.size() > 1) throw TooManyRows{(count + most_rows / 2 - 1) / (most_rows / 2)};
}

}  // namespace tenon::engine
