#include "engine/store/sort_entry.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace tenon::engine {
namespace {

using Word = unsigned __int128;

Word word_of(const SortEntry& entry) { return Word{entry.high} << 64 | entry.low; }

void insertion_sort(std::span<SortEntry> entries) {
  for (size_t next = 1; next < entries.size(); ++next) {
    const SortEntry entry = entries[next];
    size_t place = next;
    for (; place > 0 && entry < entries[place - 1]; --place) entries[place] = entries[place - 1];
    entries[place] = entry;
  }
}

void radix_sort(std::span<SortEntry> entries, SortEntry* scratch, size_t rest_used, size_t depth);

/// The keys are alike so far, so their next 16 bytes stand in for the first.
void sort_by_rest(std::span<SortEntry> entries, SortEntry* scratch, size_t rest_used, size_t depth) {
  const SortEntry model = entries[0];
  for (SortEntry& entry : entries) entry = start_entry(entry.key_rest().substr(rest_used), entry.payload);
  radix_sort(entries, scratch, rest_used + key_start_size, depth + 1);
  for (SortEntry& entry : entries) entry = {model.high, model.low, entry.payload};
}

/// Splits by the first bits in which the keys differ.
void radix_sort(std::span<SortEntry> entries, SortEntry* scratch, size_t rest_used, size_t depth) {
  constexpr size_t few = 24;
  constexpr size_t deepest = 24;
  constexpr int most_bits = 12;
  if (entries.size() <= few) return insertion_sort(entries);
  if (depth > deepest) return std::sort(entries.begin(), entries.end());
  Word differing = 0;
  bool ascending = true;
  for (size_t i = 1; i < entries.size(); ++i) {
    differing |= word_of(entries[i]) ^ word_of(entries[0]);
    ascending &= word_of(entries[i - 1]) < word_of(entries[i]);
  }
  if (ascending) return;
  if (!differing) return sort_by_rest(entries, scratch, rest_used, depth);

  const int bits = std::min(most_bits, static_cast<int>(std::bit_width(entries.size())));
  const bool in_high = differing >> 64;
  const uint64_t SortEntry::*const word = in_high ? &SortEntry::high : &SortEntry::low;
  const int width = static_cast<int>(std::bit_width(differing)) - 64 * in_high;
  const int shift = std::max(0, width - bits);
  const size_t buckets = size_t{1} << (width - shift);
  const auto bucket_of = [&](const SortEntry& entry) { return (entry.*word >> shift) & (buckets - 1); };
  uint32_t ends[size_t{1} << most_bits];
  std::fill_n(ends, buckets, 0);
  for (const SortEntry& entry : entries) ++ends[bucket_of(entry)];
  std::exclusive_scan(ends, ends + buckets, ends, uint32_t{0});
  std::copy_n(entries.begin(), entries.size(), scratch);
  for (const SortEntry& entry : std::span(scratch, entries.size())) entries[ends[bucket_of(entry)]++] = entry;
  for (size_t bucket = 0, begin = 0; bucket < buckets; begin = ends[bucket++]) {
    if (ends[bucket] - begin > 1)
      radix_sort(entries.subspan(begin, ends[bucket] - begin), scratch, rest_used, depth + 1);
  }
}

}  // namespace

SortEntry start_entry(std::string_view key, const char* payload) {
  const auto word_at = [&](size_t at) -> uint64_t {
    if (key.size() <= at) return 0;
    const size_t beyond = 8 * (sizeof(uint64_t) - std::min(sizeof(uint64_t), key.size() - at));
    return std::byteswap(load<uint64_t>(key.data() + at)) >> beyond << beyond;
  };
  return {word_at(0), word_at(sizeof(uint64_t)), payload};
}

void sort_entries(std::span<SortEntry> entries, PageArray<SortEntry>& scratch) {
  if (scratch.size() < entries.size()) scratch = PageArray<SortEntry>(entries.size() + entries.size() / 4);
  radix_sort(entries, scratch.data(), 0, 0);
}

}  // namespace tenon::engine
