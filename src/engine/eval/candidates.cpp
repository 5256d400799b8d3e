#include "engine/eval/candidates.h"

#include <algorithm>

namespace tenon::engine {

RangeCandidates::RangeCandidates(std::span<const Range> ranges, const uint32_t* order, size_t most_for_row, Fetch fetch)
    : ranges_(ranges), order_(order), most_for_row_(most_for_row), fetch_(std::move(fetch)) {}

inline size_t RangeCandidates::remaining(size_t row) const {
  return std::min<size_t>(ranges_[row].size, most_for_row_) - (row == row_ ? taken_ : 0);
}

Pairs RangeCandidates::next(Arena& arena) {
  size_t end = row_;
  size_t count = 0;
  while (end < ranges_.size() && count + remaining(end) <= most_pairs) count += remaining(end++);
  // Only a row that is too large by itself is split.
  const bool splits = end == row_ && end < ranges_.size();
  if (splits) count = most_pairs;

  // Writing a few pairs for every row, needed or not, saves a branch that cannot be predicted.
  constexpr uint32_t ahead = 4;
  uint32_t* left = arena.allocate<uint32_t>(count + ahead);
  uint32_t* right = arena.allocate<uint32_t>(count + ahead);
  size_t pair = 0;
  for (size_t row = row_; row < end + splits; ++row) {
    const auto first = static_cast<uint32_t>(ranges_[row].begin + (row == row_ ? taken_ : 0));
    const size_t size = splits ? count : remaining(row);
    uint32_t done = 0;
    do {
      for (uint32_t i = 0; i < ahead; ++i) left[pair + done + i] = static_cast<uint32_t>(row);
      for (uint32_t i = 0; i < ahead; ++i) right[pair + done + i] = first + done + i;
    } while ((done += ahead) < size);
    pair += size;
  }
  if (order_) std::transform(right, right + count, right, [&](uint32_t place) { return order_[place]; });
  taken_ = splits ? taken_ + count : 0;
  row_ = end;
  return {{left, count}, &fetch_(arena, {right, count}), right, end};
}

void RangeCandidates::skip_row() { taken_ = std::min<size_t>(ranges_[row_].size, most_for_row_); }

const Column& as_right_rows(Arena& arena, const Column& items) {
  Column& rows = make_record(arena, items.size, right_field::count);
  rows.fields[right_field::value] = &items;
  return rows;
}

RangeCandidates::Fetch fetch_items(const Column& items) {
  return [&items](Arena& arena, RowNumbers rows) -> const Column& {
    return as_right_rows(arena, gather(arena, items, rows));
  };
}

}  // namespace tenon::engine
