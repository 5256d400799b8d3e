#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

/// Scans of long text with the widest vectors that the machine has. Each call is dispatched at run time, so for one
/// short value use simd/short_text.h. The text needs no padding. `TENON_SIMD=off` selects plain instructions.
namespace tenon::simd {

size_t count_byte(std::string_view text, char byte);
/// LF, CR LF and a lone CR each count once.
size_t count_line_ends(std::string_view text);

constexpr size_t mask_words(size_t bytes) { return (bytes + 63) / 64; }

/// Fills `mask_words(text.size())` words. Bit `i % 64` of word `i / 64` says whether `text[i]` is one of `bytes`, of
/// which there are one to eight.
void find_masks(std::string_view text, std::string_view bytes, uint64_t* masks);

/// `list_bits` may write this many items past those that it reports.
inline constexpr size_t position_slack = 16;

size_t count_bits(const uint64_t* masks, size_t words);
/// Writes the number of each set bit, in order, and gives their count.
size_t list_bits(const uint64_t* masks, size_t words, uint32_t* positions);

/// The length of the longest start of `text` that is ASCII.
size_t ascii_prefix(std::string_view text);
/// The length of the longest start of `text` that is whole, valid UTF-8 characters: the place of the first error.
size_t valid_utf8_prefix(std::string_view text);

}  // namespace tenon::simd
