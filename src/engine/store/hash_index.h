#pragma once

#include <optional>

#include "engine/store/key_table.h"

namespace tenon::engine {

/// Finds, for a key, the rows that have it, in the order in which they were added. A null key finds nothing.
class HashIndex {
 public:
  void add(const HashKeys& keys);
  /// Ends the adding.
  void seal();

  /// For each key, a range of `order()`.
  const Range* find(Arena& arena, const HashKeys& keys) const;
  /// The rows, grouped by key. Null where that is the order in which they came.
  const uint32_t* order() const { return order_.empty() ? nullptr : order_.data(); }

  size_t bytes_with(size_t more_rows) const;
  /// Before `seal`: a row whose key more than half of the rows have, if there is one.
  std::optional<size_t> row_of_majority() const;
  const uint8_t* contains(Arena& arena, const HashKeys& keys) const { return table_.contains(arena, keys); }

 private:
  KeyTable table_;
  PageArray<uint32_t> key_of_row_;
  PageArray<uint32_t> starts_;
  PageArray<uint32_t> order_;
};

/// Groups rows by a number below `count`, keeping their order. `starts` gets `count + 1` places in `order`.
void group_rows(RowNumbers number_of_row, size_t count, uint32_t* starts, uint32_t* order);

}  // namespace tenon::engine
