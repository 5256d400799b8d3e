#include "engine/steps/overflow.h"

#include "engine/steps/tag.h"

namespace tenon::engine {
namespace {

const uint64_t* sequences_of(const Column& tag) { return tag.field(tag_field::sequence).values<uint64_t>(); }

}  // namespace

void Reorder::push(Batch& batch, Worker& worker, bool) {
  const std::span<const uint64_t> sequences =
      interleave(batch, batch.size() ? sequences_of(*batch.frame->tag()) : nullptr,
                 [](const BadRecord& record) { return sequences_of(*record.tag)[record.fault.row]; });
  sorter_.add(worker, sequences.data(), arrivals_.fetch_add(sequences.size()), codec_.pack(batch));
}

void Reorder::drain(Crew& crew, Operator& next) {
  const auto hand_on = [&](std::span<const SortEntry> entries, Worker& worker) {
    Batch batch = codec_.unpack(worker.arena, rows_of(entries, worker.arena));
    next.push(batch, worker, true);
  };
  sorter_.drain(
      crew, Together::Nothing, [&] { return next.wants_more(); }, hand_on);
}

Overflow::Overflow(const Room& room, const BatchCodec& input, const BatchCodec& output, Operator& next)
    : room_(room), input_(input), next_(next), partitions_(room) {
  if (room.level() == 0) reorder_ = std::make_unique<Reorder>(room.divided(2), output);
}

void Overflow::number(Batch& batch, Worker& worker) {
  if (!reorder_) return;
  Arena& arena = batch.arena();
  int64_t* sequences = arena.allocate<int64_t>(batch.size());
  size_t row = 0;
  for (BadRecord& record : batch.bad) {
    for (; row < record.position; ++row) sequences[row] = numbered_++;
    const Column* tag = record.tag ? &slice(arena, *record.tag, record.fault.row, 1) : nullptr;
    record.tag = &with_sequence(arena, tag, make_column(arena, 1, &arena.make<int64_t>(numbered_++)));
    record.position = record.fault.row = 0;
  }
  for (; row < batch.size(); ++row) sequences[row] = numbered_++;
  Batch only_bad{&batch.frame->select({}), std::exchange(batch.bad, {})};
  if (!only_bad.bad.empty()) reorder_->push(only_bad, worker, true);
  batch.frame->set_tag(&with_sequence(arena, batch.frame->tag(), make_column(arena, batch.size(), sequences)));
}

void Overflow::take(const Batch& batch, const uint8_t* stays, const uint64_t* hashes, Worker& worker, bool last) {
  const RowNumbers rows = stays ? rows_where_not(batch.arena(), stays, batch.size()) : RowNumbers();
  const PackedRows packed = rows.empty()
                                ? PackedRows()
                                : input_.pack({rows.size() == batch.size() ? batch.frame : &batch.frame->select(rows)});
  const Turn turn(turnstile_, worker, last);
  for (size_t i = 0; i < rows.size(); ++i) partitions_.add(packed[i], hashes[rows[i]]);
}

void Overflow::feed(size_t partition, Operator& solver, Crew& crew) const {
  replay(partitions_[partition], input_, solver, crew);
  solver.finish(crew);
}

void Overflow::drain(Crew& crew, const Solve& solve) {
  partitions_.close();
  const auto solve_alone = [&](size_t partition, size_t, Worker& worker) {
    Crew alone(worker);
    solve(partition, room_.for_partition(), results(), alone);
  };
  crew.run_ranges(
      Partitions::count, 1, [&] { return next_.wants_more(); }, solve_alone);
  if (reorder_) reorder_->drain(crew, next_);
}

}  // namespace tenon::engine
