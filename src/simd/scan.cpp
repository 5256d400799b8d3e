#include "simd/scan.h"

#include <array>
#include <bit>

#include "simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/scan.cpp"
#include <hwy/foreach_target.h>

#include "simd/word-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::simd::HWY_NAMESPACE {

char byte_not_in(std::string_view bytes) {
  char byte = 0;
  while (bytes.contains(byte)) ++byte;
  return byte;
}

HWY_INLINE uint64_t match_any(const uint8_t* word, std::string_view bytes) {
  uint64_t bits = 0;
  for (const char byte : bytes) bits |= match_word(word, byte);
  return bits;
}

/// Writes two places at a time whatever the count, because a loop of unknown length is mispredicted.
HWY_INLINE uint32_t* list_few_bits(uint64_t bits, uint32_t base, uint32_t* positions) {
  uint32_t* const end = positions + std::popcount(bits);
  do {
    *positions++ = base + std::countr_zero(bits);
    bits &= bits - 1;
    *positions++ = base + std::countr_zero(bits);
    bits &= bits - 1;
  } while (bits);
  return end;
}

/// For each byte, the numbers of its set bits.
alignas(32) constexpr auto bits_of_bytes = [] {
  std::array<std::array<uint32_t, 8>, 256> table{};
  for (unsigned byte = 0; byte < 256; ++byte)
    for (unsigned bits = byte, count = 0; bits; bits &= bits - 1) table[byte][count++] = std::countr_zero(bits);
  return table;
}();

uint32_t* list_many_bits(const uint8_t* bytes, size_t count, uint32_t* positions) {
  using Places = uint32_t __attribute__((vector_size(32)));
  Places base{};
#pragma GCC unroll 8
  for (size_t at = 0; at < count; ++at, base += 8) {
    const uint32_t byte = bytes[at];
    Places places;
    std::memcpy(&places, &bits_of_bytes[byte], sizeof places);
    places += base;
    std::memcpy(positions, &places, sizeof places);
    positions += std::popcount(byte);
  }
  return positions;
}

size_t CountByte(std::string_view text, char byte) {
  const Words words(text, static_cast<char>(~byte));
  size_t count = 0;
  for (size_t word = 0; word < words.size(); ++word) count += std::popcount(match_word(words[word], byte));
  return count;
}

size_t CountLineEnds(std::string_view text) {
  const Words words(text, 0);
  size_t count = 0;
  uint64_t after_return = 0;
  for (size_t word = 0; word < words.size(); ++word) {
    const uint64_t returns = match_word(words[word], '\r');
    count += std::popcount(returns | (match_word(words[word], '\n') & ~(returns << 1 | after_return)));
    after_return = returns >> 63;
  }
  return count;
}

void FindMasks(std::string_view text, std::string_view bytes, uint64_t* masks) {
  const Words words(text, byte_not_in(bytes));
  for (size_t word = 0; word < words.size(); ++word) masks[word] = match_any(words[word], bytes);
}

size_t CountBits(const uint64_t* masks, size_t words) {
  size_t count = 0;
  for (size_t word = 0; word < words; ++word) count += std::popcount(masks[word]);
  return count;
}

size_t ListBits(const uint64_t* masks, size_t words, uint32_t* positions) {
  const size_t sample = std::min<size_t>(words, 64);
  if (CountBits(masks, sample) > 2 * sample)
    return list_many_bits(reinterpret_cast<const uint8_t*>(masks), 8 * words, positions) - positions;
  uint32_t* end = positions;
  for (size_t word = 0; word < words; ++word) end = list_few_bits(masks[word], word * 64, end);
  return end - positions;
}

size_t AsciiPrefix(std::string_view text) {
  const Words words(text, 0);
  for (size_t word = 0; word < words.size(); ++word)
    if (const uint64_t bits = non_ascii_word(words[word])) return word * 64 + std::countr_zero(bits);
  return text.size();
}

}  // namespace tenon::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::simd {

size_t count_byte(std::string_view text, char byte) { return TENON_DISPATCH(CountByte)(text, byte); }

size_t count_line_ends(std::string_view text) { return TENON_DISPATCH(CountLineEnds)(text); }

void find_masks(std::string_view text, std::string_view bytes, uint64_t* masks) {
  TENON_DISPATCH(FindMasks)(text, bytes, masks);
}

size_t count_bits(const uint64_t* masks, size_t words) { return TENON_DISPATCH(CountBits)(masks, words); }

size_t list_bits(const uint64_t* masks, size_t words, uint32_t* positions) {
  return TENON_DISPATCH(ListBits)(masks, words, positions);
}

size_t ascii_prefix(std::string_view text) { return TENON_DISPATCH(AsciiPrefix)(text); }

}  // namespace tenon::simd
#endif
