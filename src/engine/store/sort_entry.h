#pragma once

#include <span>
#include <string_view>

#include "engine/store/page_array.h"
#include "engine/store/sized_bytes.h"

namespace tenon::engine {

/// A row in a sort. No two keys are equal, and none is a prefix of another.
struct SortEntry {
  /// Leaves it uninitialised, so that arrays of entries cost nothing to make.
  SortEntry() {}
  SortEntry(uint64_t high, uint64_t low, const char* payload) : high(high), low(low), payload(payload) {}

  /// The first 16 bytes of the key.
  uint64_t high;
  uint64_t low;
  /// Sized bytes: the row and, unless the key is two numbers, the rest of the key and the size of that rest.
  const char* payload;

  [[gnu::always_inline]] void prefetch() const {
    __builtin_prefetch(payload);
    __builtin_prefetch(payload + 48);
  }
  std::string_view stored() const { return {payload, size_prefix + load<uint32_t>(payload)}; }
  std::string_view key_rest() const {
    const char* end = stored().end() - size_prefix;
    return {end - load<uint32_t>(end), end};
  }

  bool operator<(const SortEntry& other) const {
    if (high != other.high) return high < other.high;
    return low != other.low ? low < other.low : payload != other.payload && key_rest() < other.key_rest();
  }
};

inline constexpr size_t key_start_size = 2 * sizeof(uint64_t);

/// An entry with the start of the key.
SortEntry start_entry(std::string_view key, const char* payload);

void sort_entries(std::span<SortEntry> entries, PageArray<SortEntry>& scratch);

}  // namespace tenon::engine
