#include "engine/store/hash_keys.h"

#define XXH_INLINE_ALL
#include <xxhash.h>
#include <algorithm>

#include "values/sort_key.h"

namespace tenon::engine {
namespace {

/// Every step can be undone, so no two words share a hash.
uint64_t scramble(uint64_t word) {
  word = (word ^ (word >> 32)) * 0xD6E8FEB86659FD93;
  word = (word ^ (word >> 32)) * 0xD6E8FEB86659FD93;
  return word ^ (word >> 32);
}

const uint8_t* any_part_null(Arena& arena, std::span<const Column* const> parts, size_t rows) {
  uint8_t* nulls = nullptr;
  for (const Column* part : parts) {
    if (!part->nulls) continue;
    if (!nulls) nulls = arena.zeros<uint8_t>(rows);
    for (size_t row = 0; row < rows; ++row) nulls[row] |= part->nulls[row];
  }
  return nulls;
}

}  // namespace

HashKeys hash_keys(Arena& arena, std::span<const Column* const> parts, size_t rows, NullParts null_parts) {
  uint64_t* hashes = arena.allocate<uint64_t>(rows);
  HashKeys keys{rows, hashes};
  const Column* single = parts.size() == 1 ? parts[0] : nullptr;
  if (parts.empty()) {
    std::fill_n(hashes, rows, 0);
    return keys;
  }
  if (single && single->layout == Layout::Int) {
    for (size_t row = 0; row < rows; ++row) hashes[row] = scramble(static_cast<uint64_t>(single->ints()[row]));
    keys.nulls = single->nulls;
    return keys;
  }
  if (single && single->layout == Layout::Text) {
    keys.bytes = single->texts();
    keys.nulls = single->nulls;
  } else {
    const std::span key_parts(arena.allocate<KeyPart>(parts.size()), parts.size());
    std::ranges::transform(parts, key_parts.begin(), [](const Column* part) { return KeyPart{part}; });
    keys.bytes = sort_keys(arena, key_parts, rows);
    if (null_parts == NullParts::VoidTheKey) keys.nulls = any_part_null(arena, parts, rows);
  }
  for (size_t row = 0; row < rows; ++row) hashes[row] = XXH3_64bits(keys.bytes[row].data(), keys.bytes[row].size());
  return keys;
}

}  // namespace tenon::engine
