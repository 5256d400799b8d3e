#pragma once

#include <array>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "simd/short_text.h"

namespace tenon::formats::json {

struct Place;

/// A key of the objects in one place. It remembers how it was last spelled and what followed it, so that where objects
/// look alike, one comparison passes the white space, the key and the colon.
class Key {
 public:
  Place* place = nullptr;  ///< Null if the shape does not declare it.
  Key* next = this;

  /// How many bytes at `at` are the remembered spelling; 0 if they are not.
  size_t match(const char* at) const {
    const uint32_t same = simd::bits(simd::load(at) == spelling_[0]) |
                          simd::bits(simd::load(at + simd::chunk_size) == spelling_[1]) << 16;
    return (~same & lanes_) == 0 ? size_ : 0;
  }

  void remember(std::string_view spelling) {
    spelling_ = {simd::load(spelling.data()), simd::load(spelling.data() + simd::chunk_size)};
    size_ = spelling.size() <= sizeof spelling_ ? static_cast<uint32_t>(spelling.size()) : 0;
    lanes_ = static_cast<uint32_t>((uint64_t{1} << size_) - 1);
  }

 private:
  friend class KeyTable;

  uint32_t lanes_ = 0;
  uint32_t size_ = 0;
  std::array<simd::Chunk, 2> spelling_{};
  std::string_view name_;
  std::string padded_name_;
};

/// The declared keys of a record, and the first few hundred others that turn up.
class KeyTable {
 public:
  explicit KeyTable(size_t declared);

  void declare(std::string_view name, Place& place);
  /// The name needs padding.
  Key& find(std::string_view name) {
    Key*& key = slot_of(name);
    return key ? *key : add(key, name);
  }
  /// Its `next` is the key that came first.
  Key& start() { return start_; }
  /// Stands for any key that is not declared.
  Key& other() { return other_; }

 private:
  Key*& slot_of(std::string_view name);
  Key& add(Key*& slot, std::string_view name);

  Key start_;
  Key other_;
  size_t most_keys_;
  std::vector<Key*> slots_;
  std::deque<Key> keys_;
};

}  // namespace tenon::formats::json
