#include "formats/json/key_table.h"

#include "base/padding.h"
#include "values/digits.h"

namespace tenon::formats::json {
namespace {

constexpr size_t most_undeclared_keys = 200;

/// With no branch for names of up to 16 bytes, since it runs only where the order of keys cannot be foreseen.
uint64_t hash_of(std::string_view name) {
  constexpr uint64_t odd = 0x9E3779B97F4A7C15;
  uint64_t hash = 0;
  for (; name.size() > simd::chunk_size; name.remove_prefix(8))
    hash = std::rotl((hash ^ load_word(name.data())) * odd, 29);
  constexpr simd::Matches lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const simd::Chunk within = std::bit_cast<simd::Chunk>(lanes < static_cast<int8_t>(name.size()));
  const auto words = std::bit_cast<std::array<uint64_t, 2>>(simd::load(name.data()) & within);
  return (hash ^ words[0] ^ std::rotl(words[1] * odd, 29)) * odd;
}

}  // namespace

KeyTable::KeyTable(size_t declared)
    : most_keys_(declared + most_undeclared_keys), slots_(std::bit_ceil(2 * most_keys_)) {}

void KeyTable::declare(std::string_view name, Place& place) {
  const std::string padded = std::string(name).append(padding, '\0');
  find({padded.data(), name.size()}).place = &place;
}

Key*& KeyTable::slot_of(std::string_view name) {
  const size_t last = slots_.size() - 1;
  size_t at = hash_of(name) >> std::countl_zero(last);
  while (slots_[at] && !simd::equal(slots_[at]->name_, name)) at = (at + 1) & last;
  return slots_[at];
}

Key& KeyTable::add(Key*& slot, std::string_view name) {
  constexpr size_t longest_kept = 4096;
  const bool declaring = keys_.size() < most_keys_ - most_undeclared_keys;
  if (!declaring && (keys_.size() == most_keys_ || name.size() > longest_kept)) return other_;
  slot = &keys_.emplace_back();
  slot->padded_name_.assign(name).append(padding, '\0');
  slot->name_ = {slot->padded_name_.data(), name.size()};
  return *slot;
}

}  // namespace tenon::formats::json
