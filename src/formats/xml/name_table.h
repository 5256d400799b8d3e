#pragma once

#include <bit>
#include <cstring>
#include <vector>

#include "formats/xml/names.h"
#include "simd/short_text.h"

namespace tenon::formats::xml {

/// Finds what a shape declares for a name in a document. A test with a prefix comes before one without.
template <class Value>
class NameTable {
 public:
  bool empty() const { return entries_.empty(); }

  void add(NameTest test, Value* value) {
    std::string padded = test.local + std::string(simd::chunk_size, '\0');
    entries_.push_back({std::move(test), std::move(padded), value});
    if (entries_.size() * spread <= buckets_.size()) return place(entries_.size() - 1);
    buckets_.assign(std::bit_ceil(entries_.size() * spread), 0);
    for (size_t index = 0; index < entries_.size(); ++index) place(index);
  }

  /// The name must have padding.
  [[gnu::always_inline]] Value* find(const Name& name) const {
    Value* in_any_namespace = nullptr;
    const size_t mask = buckets_.size() - 1;
    for (size_t at = hash(name.local) & mask; buckets_[at]; at = (at + 1) & mask) {
      const Entry& entry = entries_[buckets_[at] - 1];
      if (!simd::equal(name.local, entry.local())) continue;
      if (!entry.test.prefix.empty()) {
        if (entry.test.matches_namespace(name)) return entry.value;
      } else if (!has_prefixes_) {
        return entry.value;
      } else {
        in_any_namespace = entry.value;
      }
    }
    return in_any_namespace;
  }

 private:
  static constexpr size_t spread = 8;

  struct Entry {
    NameTest test;
    std::string padded;
    Value* value;

    std::string_view local() const { return {padded.data(), test.local.size()}; }
  };

  /// Of the first and last eight bytes.
  static size_t hash(std::string_view name) {
    constexpr uint64_t odd = 0x9E3779B97F4A7C15;
    uint64_t first = 0, last = 0;
    const size_t size = std::min(name.size(), sizeof(first));
    std::memcpy(&first, name.data(), sizeof(first));
    std::memcpy(&last, name.data() + name.size() - size, sizeof(last));
    const uint64_t mixed = (first * odd + last) << (64 - 8 * size);
    return ((mixed ^ mixed >> 32) + name.size()) * odd >> 40;
  }

  void place(size_t index) {
    has_prefixes_ |= !entries_[index].test.prefix.empty();
    size_t at = hash(entries_[index].local());
    while (buckets_[at &= buckets_.size() - 1]) ++at;
    buckets_[at] = static_cast<uint32_t>(index + 1);
  }

  std::vector<Entry> entries_;
  std::vector<uint32_t> buckets_ = {0};
  bool has_prefixes_ = false;
};

}  // namespace tenon::formats::xml
