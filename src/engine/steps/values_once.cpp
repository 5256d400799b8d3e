#include "engine/steps/values_once.h"

#include "engine/steps/tally.h"

namespace tenon::engine {
namespace {

/// Fields that are made on demand cannot be shared by threads.
const Column& with_all_fields(const Column& column) {
  if (column.items) with_all_fields(*column.items);
  for (size_t i = 0; i < column.field_count; ++i) {
    if (const Column* field = column.find_field(i)) with_all_fields(*field);
  }
  return column;
}

}  // namespace

const Column& LoneExpression::evaluate(Arena& arena) const {
  Arena scratch;
  Faults faults;
  const Column& value = engine::evaluate(expression, Frame::make(scratch, 1, slot_count), context, faults);
  if (!faults.empty()) throw failure_of(faults.front(), trace);
  return deep_copy(arena, value);
}

void Collector::push(Batch& batch, Worker& worker, bool last) {
  const Turn turn(turnstile_, worker, last);
  if (batch.size()) parts_.push_back(&deep_copy(global_.arena, *batch.frame->find(item_slot)));
}

void Collector::finish(Crew&) {
  Arena& arena = global_.arena;
  const Column& items = parts_.empty() ? make_nulls(arena, 0, item_) : with_all_fields(concatenate(arena, parts_));
  global_.set(make_list(arena, 1, &arena.make<Range>(Range{0, items.size}), items));
}

void ListScan::produce(Crew& crew) {
  constexpr size_t block_rows = 4096;
  Arena arena;
  const Column& items = *list_.evaluate(arena).items;
  const auto hand_on = [&](size_t begin, size_t size, Worker& worker) {
    Batch batch = batch_of_items(worker.arena, slice(worker.arena, items, begin, size), nullptr);
    next_.push(batch, worker, true);
  };
  crew.run_ranges(
      items.size, block_rows, [&] { return next_.wants_more(); }, hand_on);
  arena.release();
  next_.finish(crew);
}

}  // namespace tenon::engine
