#include "simd/json_items.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/json_items.cpp"
#include <hwy/foreach_target.h>

#include "simd/word-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::simd::HWY_NAMESPACE {

/// The bytes that a backslash escapes. `carry` says so of the first, and then of the next word's first.
HWY_INLINE uint64_t escaped_bytes(uint64_t backslashes, uint64_t& carry) {
  uint64_t escaped = std::exchange(carry, 0);
  for (backslashes &= ~escaped; backslashes; backslashes &= ~escaped) {
    const uint64_t first = backslashes & -backslashes;
    backslashes ^= first;
    escaped |= first << 1;
    carry = first >> 63;
  }
  return escaped;
}

/// Commas are looked for only from the word `first_comma_word` on.
size_t FindEndOfJsonItems(std::string_view text, size_t first_comma_word) {
  const Words words(text, ' ');
  size_t last_comma = std::string_view::npos;
  int64_t depth = 0;
  uint64_t was_inside = 0;
  uint64_t escapes_next = 0;
  for (size_t word = 0; word < words.size(); ++word) {
    const uint8_t* bytes = words[word];
    const uint64_t quotes = match_word(bytes, '"') & ~escaped_bytes(match_word(bytes, '\\'), escapes_next);
    const uint64_t inside = running_parity(quotes) ^ was_inside;
    was_inside = static_cast<int64_t>(inside) >> 63;
    const uint64_t opens = (match_word(bytes, '{') | match_word(bytes, '[')) & ~inside;
    const uint64_t square_closes = match_word(bytes, ']') & ~inside;
    const uint64_t closes = (match_word(bytes, '}') & ~inside) | square_closes;
    const auto depth_before = [&](int bit) {
      const uint64_t earlier = (uint64_t{1} << bit) - 1;
      return depth + std::popcount(opens & earlier) - std::popcount(closes & earlier);
    };
    for (uint64_t left = depth < std::popcount(closes) ? square_closes : 0; left; left &= left - 1) {
      if (depth_before(std::countr_zero(left)) <= 0) return word * 64 + std::countr_zero(left);
    }
    for (uint64_t left = word >= first_comma_word ? match_word(bytes, ',') & ~inside : 0; left; left &= left - 1) {
      if (depth_before(std::countr_zero(left)) <= 0) last_comma = word * 64 + std::countr_zero(left);
    }
    depth += std::popcount(opens) - std::popcount(closes);
  }
  return last_comma;
}

}  // namespace tenon::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::simd {

size_t find_end_of_json_items(std::string_view text) {
  constexpr size_t usual_item_words = 64;
  const size_t near_end = std::max(text.size() / 64, usual_item_words) - usual_item_words;
  const size_t found = TENON_DISPATCH(FindEndOfJsonItems)(text, near_end);
  return found == std::string_view::npos && near_end > 0 ? TENON_DISPATCH(FindEndOfJsonItems)(text, 0) : found;
}

}  // namespace tenon::simd
#endif
