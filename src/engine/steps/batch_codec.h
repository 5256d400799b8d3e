#pragma once

#include "engine/steps/operator.h"
#include "engine/store/row_codec.h"
#include "engine/store/spool.h"

namespace tenon::engine {

/// Packs the live names of a batch. If any of the tag is used, it also packs that, and the bad records in their places.
class BatchCodec {
 public:
  BatchCodec(const plan::LiveSlots& slots, uint32_t slot_count, const Usage& tag = {});

  PackedRows pack(const Batch& batch) const;
  Batch unpack(Arena& arena, std::span<const char*> rows) const;

 private:
  std::string_view pack_bad(const BadRecord& record, Arena& arena) const;

  std::vector<plan::Slot> slots_;
  uint32_t slot_count_;
  bool has_tag_;
  RowCodec codec_;
};

/// A value for each row and each bad record of a batch, in their order.
template <class T, class OfBad>
std::span<const T> interleave(const Batch& batch, const T* of_rows, OfBad of_bad) {
  if (batch.bad.empty()) return {of_rows, batch.size()};
  T* const all = batch.arena().allocate<T>(batch.size() + batch.bad.size());
  T* next = all;
  size_t row = 0;
  for (const BadRecord& record : batch.bad) {
    for (; row < record.position; ++row) *next++ = of_rows[row];
    *next++ = of_bad(record);
  }
  for (; row < batch.size(); ++row) *next++ = of_rows[row];
  return {all, next};
}

/// One pass over the batches of a spool.
void replay(const Spool& spool, const BatchCodec& codec, Operator& next, Crew& crew);

}  // namespace tenon::engine
