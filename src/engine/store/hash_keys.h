#pragma once

#include <span>
#include <string_view>

#include "values/column.h"

namespace tenon::engine {

/// The keys of some rows, ready for a `KeyTable`.
struct HashKeys {
  size_t size = 0;
  const uint64_t* hashes = nullptr;
  /// Absent where equal hashes already mean equal keys, as for one int.
  const std::string_view* bytes = nullptr;
  /// 1 for a row with no key; may be absent.
  const uint8_t* nulls = nullptr;

  HashKeys only(size_t row) const {
    return {1, hashes + row, bytes ? bytes + row : nullptr, nulls ? nulls + row : nullptr};
  }
};

/// In a join a key with a null part matches nothing, while in a group null is a value like any other.
enum class NullParts : uint8_t { VoidTheKey, AreValues };

HashKeys hash_keys(Arena& arena, std::span<const Column* const> parts, size_t rows, NullParts null_parts);

}  // namespace tenon::engine
