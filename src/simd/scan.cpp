#include "simd/scan.h"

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

/// Writes twelve places at a time whatever the count, because a loop of unknown length is mispredicted.
HWY_INLINE uint32_t* list_word(uint64_t bits, uint32_t base, uint32_t* positions) {
  uint32_t* const end = positions + std::popcount(bits);
  do {
#pragma GCC unroll 12
    for (int i = 0; i < 12; ++i) {
      uint32_t place = base + std::countr_zero(bits);
      asm("" : "+r"(place));  // Gathering these into vectors is slower.
      *positions++ = place;
      bits &= bits - 1;
    }
  } while (bits);
  return end;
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

void FindNonAsciiMasks(std::string_view text, uint64_t* masks) {
  const Words words(text, 0);
  for (size_t word = 0; word < words.size(); ++word) masks[word] = non_ascii_word(words[word]);
}

size_t CountBits(const uint64_t* masks, size_t words) {
  size_t count = 0;
  for (size_t word = 0; word < words; ++word) count += std::popcount(masks[word]);
  return count;
}

size_t ListBits(const uint64_t* masks, size_t words, uint32_t* positions) {
  uint32_t* end = positions;
  for (size_t word = 0; word < words; ++word) end = list_word(masks[word], word * 64, end);
  return end - positions;
}

size_t FindPositions(std::string_view text, std::string_view bytes, uint32_t* positions) {
  const Words words(text, byte_not_in(bytes));
  uint32_t* end = positions;
  for (size_t word = 0; word < words.size(); ++word) end = list_word(match_any(words[word], bytes), word * 64, end);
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

void find_non_ascii_masks(std::string_view text, uint64_t* masks) { TENON_DISPATCH(FindNonAsciiMasks)(text, masks); }

size_t count_bits(const uint64_t* masks, size_t words) { return TENON_DISPATCH(CountBits)(masks, words); }

size_t list_bits(const uint64_t* masks, size_t words, uint32_t* positions) {
  return TENON_DISPATCH(ListBits)(masks, words, positions);
}

size_t find_positions(std::string_view text, std::string_view bytes, uint32_t* positions) {
  return TENON_DISPATCH(FindPositions)(text, bytes, positions);
}

size_t ascii_prefix(std::string_view text) { return TENON_DISPATCH(AsciiPrefix)(text); }

}  // namespace tenon::simd
#endif
