#pragma once

#include "engine/store/hash_keys.h"
#include "engine/store/page_array.h"
#include "values/gather.h"

namespace tenon::engine {

/// Numbers keys from 0 in the order of their first appearance.
class KeyTable {
 public:
  /// Gives each row the number of its key. Rows with no key share one number.
  void add(const HashKeys& keys, uint32_t* numbers);
  /// The same, with `no_row` for a key that was never added. Many threads may do this at once.
  void find(const HashKeys& keys, uint32_t* numbers) const;
  /// 1 for each row whose key, or lack of one, was added.
  const uint8_t* contains(Arena& arena, const HashKeys& keys) const;

  size_t size() const { return size_; }
  /// The most that it holds while it takes `more` new keys.
  size_t bytes_with(size_t more) const;

 private:
  struct [[gnu::packed]] Entry {
    uint64_t hash = 0;
    uint32_t number = no_row;
  };

  size_t locate(const HashKeys& keys, size_t row) const;
  void prefetch(const HashKeys& keys, size_t row) const;
  size_t capacity_for(size_t keys) const;
  void grow(size_t capacity);

  PageArray<Entry> entries_;
  size_t size_ = 0;
  uint32_t null_number_ = no_row;
  PageArray<const char*> stored_keys_;
  Arena key_bytes_;
};

/// 1 for each number that is not `no_row`.
const uint8_t* are_rows(Arena& arena, RowNumbers numbers);

/// The rows that brought a new key to a table that held `known` keys before it gave them these numbers.
RowNumbers first_rows(Arena& arena, RowNumbers numbers, size_t known);

}  // namespace tenon::engine
