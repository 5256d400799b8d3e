#include "engine/steps/batch_codec.h"

#include <ranges>

#include "engine/steps/tag.h"
#include "engine/store/fault_bytes.h"

namespace tenon::engine {
namespace {

/// The names, then the tag, then the step and fault of a bad record.
std::vector<plan::Needed> parts_of(const plan::LiveSlots& slots, const Usage& tag) {
  std::vector<plan::Needed> parts;
  for (const plan::Needed& needed : slots | std::views::values) parts.push_back(needed);
  if (tag.used()) parts.insert(parts.end(), {{tag_type(), tag}, {Kind::Bytes, Usage::whole()}});
  return parts;
}

}  // namespace

BatchCodec::BatchCodec(const plan::LiveSlots& slots, uint32_t slot_count, const Usage& tag)
    : slot_count_(slot_count), has_tag_(tag.used()), codec_(parts_of(slots, tag)) {
  for (const plan::Slot slot : slots | std::views::keys) slots_.push_back(slot);
}

PackedRows BatchCodec::pack(const Batch& batch) const {
  Arena& arena = batch.arena();
  const std::span columns(arena.zeros<const Column*>(slots_.size() + 2), slots_.size() + 2);
  for (size_t i = 0; i < slots_.size(); ++i) columns[i] = batch.frame->find(slots_[i]);
  if (has_tag_) columns[slots_.size()] = batch.frame->tag();
  return interleave(batch, codec_.pack(arena, columns, batch.size()).data(),
                    [&](const BadRecord& record) { return pack_bad(record, arena); });
}

std::string_view BatchCodec::pack_bad(const BadRecord& record, Arena& arena) const {
  std::string bytes(sizeof(void*), '\0');
  store(bytes.data(), record.step);
  bytes += fault_to_bytes(record.fault);
  const std::span columns(arena.zeros<const Column*>(slots_.size() + 2), slots_.size() + 2);
  if (record.tag) columns[slots_.size()] = &slice(arena, *record.tag, record.fault.row, 1);
  columns.back() = &make_column(arena, 1, &arena.make<std::string_view>(arena.copy(bytes)));
  return codec_.pack(arena, columns, 1)[0];
}

Batch BatchCodec::unpack(Arena& arena, std::span<const char*> rows) const {
  Batch batch{&Frame::make(arena, rows.size(), slot_count_)};
  const std::span<const Column*> columns = codec_.unpack(arena, rows);
  for (size_t i = 0; i < slots_.size(); ++i) batch.frame->bind(slots_[i], columns[i]);
  if (!has_tag_) return batch;
  batch.frame->set_tag(columns[slots_.size()]);
  const Column& faults = *columns.back();
  for (uint32_t row = 0; row < rows.size(); ++row) {
    if (faults.is_null(row)) continue;
    const std::string_view bytes = faults.texts()[row];
    batch.bad.push_back(
        {row, fault_from_bytes(bytes.substr(sizeof(void*))), batch.frame->tag(), load<StepTally*>(bytes.data())});
    batch.bad.back().fault.row = row;
  }
  if (!batch.bad.empty()) batch.keep(faults.nulls ? rows_where(arena, faults.nulls, rows.size()) : RowNumbers());
  return batch;
}

void replay(const Spool& spool, const BatchCodec& codec, Operator& next, Crew& crew) {
  const auto read_page = [&](size_t page, size_t, Worker& worker) {
    Batch batch = codec.unpack(worker.arena, spool.read(page, worker.arena));
    next.push(batch, worker, true);
  };
  crew.run_ranges(
      spool.pages(), 1, [&] { return next.wants_more(); }, read_page);
}

}  // namespace tenon::engine
