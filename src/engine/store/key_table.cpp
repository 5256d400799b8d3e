#include "engine/store/key_table.h"

#include <algorithm>
#include <bit>

#include "engine/store/sized_bytes.h"

namespace tenon::engine {

inline size_t KeyTable::locate(const HashKeys& keys, size_t row) const {
  const uint64_t hash = keys.hashes[row];
  const size_t mask = entries_.size() - 1;
  for (size_t place = hash & mask;; place = (place + 1) & mask) {
    const Entry& entry = entries_[place];
    if (entry.number == no_row) return place;
    if (entry.hash == hash && (!keys.bytes || load_sized(stored_keys_[entry.number]) == keys.bytes[row])) return place;
  }
}

/// A large table misses the cache three times for a key, so each of those loads starts some rows ahead. GCC
/// drops a call of a function that only prefetches.
[[gnu::always_inline]] inline void KeyTable::prefetch(const HashKeys& keys, size_t row) const {
  constexpr size_t ahead = 8;
  const auto entry_for = [&](size_t later) { return &entries_[keys.hashes[later] & (entries_.size() - 1)]; };
  if (row + 3 * ahead >= keys.size) return;
  __builtin_prefetch(entry_for(row + 3 * ahead));
  if (!keys.bytes || size_ < 4096) return;
  if (const uint32_t number = entry_for(row + 2 * ahead)->number; number != no_row)
    __builtin_prefetch(&stored_keys_[number]);
  if (const uint32_t number = entry_for(row + ahead)->number; number != no_row)
    __builtin_prefetch(stored_keys_[number]);
}

void KeyTable::add(const HashKeys& keys, uint32_t* numbers) {
  if (const size_t capacity = capacity_for(size_ + keys.size); capacity > entries_.size()) grow(capacity);
  for (size_t row = 0; row < keys.size; ++row) {
    prefetch(keys, row);
    if (keys.nulls && keys.nulls[row]) {
      if (null_number_ == no_row) {
        null_number_ = static_cast<uint32_t>(size_++);
        if (keys.bytes) stored_keys_.push_back(nullptr);
      }
      numbers[row] = null_number_;
      continue;
    }
    Entry& entry = entries_[locate(keys, row)];
    if (entry.number == no_row) {
      entry = {keys.hashes[row], static_cast<uint32_t>(size_++)};
      if (keys.bytes) stored_keys_.push_back(store_sized(key_bytes_, keys.bytes[row]));
    }
    numbers[row] = entry.number;
  }
}

void KeyTable::find(const HashKeys& keys, uint32_t* numbers) const {
  if (entries_.empty()) {
    std::fill_n(numbers, keys.size, no_row);
    return;
  }
  for (size_t row = 0; row < keys.size; ++row) {
    prefetch(keys, row);
    numbers[row] = keys.nulls && keys.nulls[row] ? null_number_ : entries_[locate(keys, row)].number;
  }
}

const uint8_t* KeyTable::contains(Arena& arena, const HashKeys& keys) const {
  uint32_t* numbers = arena.allocate<uint32_t>(keys.size);
  find(keys, numbers);
  return are_rows(arena, {numbers, keys.size});
}

size_t KeyTable::capacity_for(size_t keys) const { return std::bit_ceil(std::max<size_t>(16, keys + keys * 3 / 4)); }

size_t KeyTable::bytes_with(size_t more) const {
  const size_t capacity = capacity_for(size_ + more);
  const size_t growth = capacity > entries_.size() ? capacity * sizeof(Entry) : 0;
  return bytes_of(entries_) + growth + bytes_of(stored_keys_) + key_bytes_.capacity();
}

void KeyTable::grow(size_t capacity) {
  PageArray<Entry> larger(capacity);
  for (const Entry& entry : entries_) {
    if (entry.number == no_row) continue;
    size_t place = entry.hash & (capacity - 1);
    while (larger[place].number != no_row) place = (place + 1) & (capacity - 1);
    larger[place] = entry;
  }
  entries_.swap(larger);
}

const uint8_t* are_rows(Arena& arena, RowNumbers numbers) {
  uint8_t* mask = arena.allocate<uint8_t>(numbers.size());
  std::ranges::transform(numbers, mask, [](uint32_t number) { return number != no_row; });
  return mask;
}

RowNumbers first_rows(Arena& arena, RowNumbers numbers, size_t known) {
  uint32_t* rows = arena.allocate<uint32_t>(numbers.size() + 1);
  size_t count = 0;
  for (uint32_t row = 0; row < numbers.size(); ++row) {
    rows[count] = row;
    count += numbers[row] == known + count;
  }
  return {rows, count};
}

}  // namespace tenon::engine
