#include "engine/store/hash_index.h"

#include <algorithm>
#include <numeric>

namespace tenon::engine {

void HashIndex::add(const HashKeys& keys) {
  const size_t known = key_of_row_.size();
  key_of_row_.resize(known + keys.size);
  table_.add(keys, key_of_row_.data() + known);
}

void HashIndex::seal() {
  // Where every key is unique, its number is its row.
  if (table_.size() < key_of_row_.size()) {
    starts_.resize(table_.size() + 1);
    order_.resize(key_of_row_.size());
    group_rows(key_of_row_, table_.size(), starts_.data(), order_.data());
  }
  key_of_row_ = PageArray<uint32_t>();
}

const Range* HashIndex::find(Arena& arena, const HashKeys& keys) const {
  uint32_t* numbers = arena.allocate<uint32_t>(keys.size);
  table_.find(keys, numbers);
  Range* ranges = arena.allocate<Range>(keys.size);
  for (size_t row = 0; row < keys.size; ++row) {
    const uint32_t number = numbers[row];
    if (number == no_row || (keys.nulls && keys.nulls[row])) {
      ranges[row] = {};
    } else {
      ranges[row] = starts_.empty() ? Range{number, 1} : Range{starts_[number], starts_[number + 1] - starts_[number]};
    }
  }
  return ranges;
}

size_t HashIndex::bytes_with(size_t more_rows) const {
  // `seal` needs up to this much for a row.
  constexpr size_t scratch_for_row = 8;
  return table_.bytes_with(more_rows) + bytes_of(key_of_row_) + (key_of_row_.size() + more_rows) * scratch_for_row;
}

std::optional<size_t> HashIndex::row_of_majority() const {
  size_t leader = 0;
  size_t lead = 0;
  for (size_t row = 0; row < key_of_row_.size(); ++row) {
    if (lead == 0) leader = row;
    key_of_row_[row] == key_of_row_[leader] ? ++lead : --lead;
  }
  if (lead == 0 || 2 * std::ranges::count(key_of_row_, key_of_row_[leader]) <= std::ssize(key_of_row_)) return {};
  return leader;
}

void group_rows(RowNumbers number_of_row, size_t count, uint32_t* starts, uint32_t* order) {
  std::fill_n(starts, count + 1, 0);
  for (const uint32_t number : number_of_row) ++starts[number];
  std::inclusive_scan(starts, starts + count + 1, starts);
  for (size_t row = number_of_row.size(); row-- > 0;) order[--starts[number_of_row[row]]] = static_cast<uint32_t>(row);
}

}  // namespace tenon::engine
