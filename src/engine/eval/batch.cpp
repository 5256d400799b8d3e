#include "engine/eval/batch.h"

#include <algorithm>

namespace tenon::engine {
namespace {

uint32_t count_before(RowNumbers rows, uint32_t position) {
  return static_cast<uint32_t>(std::ranges::lower_bound(rows, position) - rows.begin());
}

RowNumbers rows_other_than(Arena& arena, const uint8_t* mask, size_t size, uint8_t unwanted) {
  uint32_t* rows = arena.allocate<uint32_t>(size + 1);
  size_t count = 0;
  for (uint32_t row = 0; row < size; ++row) {
    rows[count] = row;
    count += mask[row] ^ unwanted;
  }
  return {rows, count};
}

/// Moves the faulty rows to the bad records, and gives the rows that stay.
RowNumbers separate(Batch& batch, const uint8_t* mask, Faults& faults) {
  uint8_t* stays = batch.arena().allocate<uint8_t>(batch.size());
  mask ? std::copy_n(mask, batch.size(), stays) : std::fill_n(stays, batch.size(), 1);
  keep_first_per_row(faults);
  const auto earlier = static_cast<ptrdiff_t>(batch.bad.size());
  for (Fault& fault : faults) {
    stays[fault.row] = 0;
    batch.bad.push_back({fault.row, std::move(fault), batch.frame->tag()});
  }
  std::ranges::inplace_merge(batch.bad, batch.bad.begin() + earlier, {}, &BadRecord::position);
  return rows_where(batch.arena(), stays, batch.size());
}

}  // namespace

void Batch::keep(RowNumbers rows) {
  for (BadRecord& record : bad) record.position = count_before(rows, record.position);
  frame = &frame->select(rows);
}

void Batch::keep_where(const uint8_t* mask, Faults faults) {
  const RowNumbers rows = faults.empty() ? rows_where(arena(), mask, size()) : separate(*this, mask, faults);
  if (rows.size() < size()) keep(rows);
}

void Batch::drop_faulty(Faults faults) { drop_faulty(std::move(faults), {}); }

void Batch::drop_faulty(Faults faults, std::span<const Column*> columns) {
  if (faults.empty()) return;
  const RowNumbers rows = separate(*this, nullptr, faults);
  for (const Column*& column : columns) column = &gather(arena(), *column, rows);
  keep(rows);
}

void keep_first_per_row(Faults& faults) {
  std::ranges::stable_sort(faults, {}, &Fault::row);
  faults.erase(std::ranges::unique(faults, {}, &Fault::row).begin(), faults.end());
}

RowNumbers rows_where(Arena& arena, const uint8_t* mask, size_t size) { return rows_other_than(arena, mask, size, 0); }

RowNumbers rows_where_not(Arena& arena, const uint8_t* mask, size_t size) {
  return rows_other_than(arena, mask, size, 1);
}

}  // namespace tenon::engine
