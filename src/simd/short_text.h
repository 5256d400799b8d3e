#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

/// Inline work on one value, 16 bytes at a time, with instructions that every x86-64 and Arm64 machine has. All text
/// must have `padding` readable bytes after it, and every destination as many writable ones.
namespace tenon::simd {

/// Compares lane by lane with a byte: `(chunk == '"') | (chunk < 0x20)` gives `Matches`.
using Chunk = uint8_t __attribute__((vector_size(16)));
using Matches = int8_t __attribute__((vector_size(16)));

inline constexpr size_t chunk_size = sizeof(Chunk);

inline Chunk load(const char* from) {
  Chunk chunk;
  std::memcpy(&chunk, from, chunk_size);
  return chunk;
}

inline void store(char* to, Chunk chunk) { std::memcpy(to, &chunk, chunk_size); }

inline Chunk repeat(char byte) { return Chunk{} + static_cast<uint8_t>(byte); }

/// Bit `i` says whether lane `i` matched.
inline uint32_t bits(Matches matches) {
#ifdef __SSE2__
  using Bytes = char __attribute__((vector_size(16)));
  return static_cast<uint32_t>(__builtin_ia32_pmovmskb128(reinterpret_cast<Bytes>(matches)));
#else
  using Halves = uint64_t __attribute__((vector_size(16)));
  const Halves gathered = ((reinterpret_cast<Halves>(matches) & 0x8040201008040201) * 0x0101010101010101) >> 56;
  return static_cast<uint32_t>(gathered[0] | gathered[1] << 8);
#endif
}

/// The bits of the first `count` lanes, for a count up to 16.
inline uint32_t first_lanes(size_t count) { return (1U << count) - 1; }

/// Gives the end of the copy. It may write up to 32 bytes past that.
inline char* copy(char* to, std::string_view text) {
  store(to, load(text.data()));
  store(to + chunk_size, load(text.data() + chunk_size));
  if (text.size() > 2 * chunk_size) [[unlikely]]
    std::memcpy(to, text.data(), text.size());
  return to + text.size();
}

/// Copies the text, and says whether `test`, which takes a `Chunk` and gives `Matches`, holds for any of its bytes.
template <class Test>
inline bool copy_and_test(char* to, std::string_view text, Test test) {
  uint32_t found = 0;
  for (size_t at = 0;; at += chunk_size) {
    const Chunk chunk = load(text.data() + at);
    store(to + at, chunk);
    if (text.size() - at <= chunk_size) return (found | (bits(test(chunk)) & first_lanes(text.size() - at))) != 0;
    found |= bits(test(chunk));
  }
}

/// The place of the first byte for which `test` holds, or the size of the text.
template <class Test>
inline size_t find_first(std::string_view text, Test test) {
  for (size_t at = 0;; at += chunk_size) {
    const uint32_t found = bits(test(load(text.data() + at)));
    if (text.size() - at <= chunk_size) return at + std::countr_zero(found | 1U << (text.size() - at));
    if (found) return at + std::countr_zero(found);
  }
}

template <class Test>
inline bool any_of(std::string_view text, Test test) {
  return find_first(text, test) != text.size();
}

inline bool is_ascii(std::string_view text) {
  return !any_of(text, [](Chunk chunk) { return chunk >= 0x80; });
}

inline bool equal(std::string_view left, std::string_view right) {
  if (left.size() > chunk_size) return left == right;
  const uint32_t differences = bits(load(left.data()) != load(right.data())) & first_lanes(left.size());
  return ((left.size() ^ right.size()) | differences) == 0;
}

}  // namespace tenon::simd
