#include "engine/steps/operator.h"

#include <algorithm>

namespace tenon::engine {

void Link::pass_bad_records(Batch& batch, Worker& worker, bool last) {
  Batch only_bad{&Frame::make(batch.arena(), 0, batch.frame->slot_count()), std::exchange(batch.bad, {})};
  for (BadRecord& record : only_bad.bad) record.position = 0;
  next_.push(only_bad, worker, last);
}

void FanOut::push(Batch& batch, Worker& worker, bool last) {
  if (readers_.size() == 1) return readers_[0]->push(batch, worker, last);
  for (Operator* reader : readers_) {
    Batch copy = batch;
    reader->push(copy, worker, last);
  }
}

void FanOut::finish(Crew& crew) {
  for (Operator* reader : readers_) reader->finish(crew);
}

bool FanOut::wants_more() const { return std::ranges::any_of(readers_, &Operator::wants_more); }
bool FanOut::waits() const { return std::ranges::any_of(readers_, &Operator::waits); }

bool all_hold(const Conditions& conditions) {
  return std::ranges::all_of(conditions, [](const bool* flag) { return *flag; });
}

Batch batch_of_items(Arena& arena, const Column& items, const Column* tag) {
  Frame& frame = Frame::make(arena, items.size, 1);
  frame.bind(item_slot, &items);
  frame.set_tag(tag);
  return {&frame};
}

}  // namespace tenon::engine
