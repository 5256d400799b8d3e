#include "formats/csv/scanner.h"

#include <bit>

#include "formats/text_records.h"
#include "simd/scan.h"
#include "simd/short_text.h"

namespace tenon::formats::csv {
namespace {

uint64_t bits_below(size_t place) { return (uint64_t{1} << place % 64) - 1; }

std::span<const uint32_t> list_places(std::vector<uint64_t>& masks, size_t size, bool add_end, Arena& arena) {
  const size_t words = simd::mask_words(size);
  if (size % 64) masks[words - 1] &= bits_below(size);
  auto* places = arena.allocate<uint32_t>(simd::count_bits(masks.data(), words) + simd::position_slack + 1);
  const size_t count = simd::list_bits(masks.data(), words, places);
  places[count] = static_cast<uint32_t>(size);
  return {places, count + add_end};
}

}  // namespace

BlockCutter::Cut Scanner::cut(std::string_view text, bool at_end, size_t most_records) {
  for (auto* masks : {&cell_ends_, &record_ends_, &after_quotes_}) masks->resize(simd::mask_words(text.size()) + 1);
  summary_ = simd::scan_delimited(text, delimiters_, {cell_ends_.data(), record_ends_.data(), after_quotes_.data()});
  // A CR at the very end may yet get its LF.
  size_t limit = text.size() - (!at_end && text.ends_with('\r'));
  if (summary_.line_ends >= most_records) limit = limit_for(most_records, limit);
  const size_t size = at_end && limit == text.size() ? limit : last_record_end(text, limit);
  if (size > 0 && size < text.size()) summary_.ends_in_quotes = false;
  return {size, static_cast<int64_t>(summary_.line_ends - simd::count_line_ends(text.substr(size)))};
}

size_t Scanner::limit_for(size_t records, size_t size) const {
  for (size_t word = 0; word < simd::mask_words(size); ++word)
    for (uint64_t bits = record_ends_[word]; bits; bits &= bits - 1)
      if (--records == 0) return std::min(size, word * 64 + std::countr_zero(bits) + 1);
  return size;
}

size_t Scanner::last_record_end(std::string_view text, size_t limit) const {
  size_t word = limit / 64;
  uint64_t bits = record_ends_[word] & bits_below(limit);
  while (!bits && word > 0) bits = record_ends_[--word];
  return bits ? after_line_end(text, word * 64 + std::bit_width(bits) - 1) : 0;
}

Marks Scanner::marks(std::string_view text, Arena& arena) {
  const bool is_open = !text.empty() && (!is_line_end(text.back()) || ends_in_quotes());
  return {list_places(cell_ends_, text.size(), is_open, arena), list_places(record_ends_, text.size(), is_open, arena),
          has_quotes() ? list_places(after_quotes_, text.size(), false, arena) : std::span<const uint32_t>()};
}

std::string_view undouble_quotes(std::string_view text, char quote, Arena& arena) {
  char* out = arena.reserve(text.size());
  while (!text.empty()) {
    const simd::Chunk chunk = simd::load(text.data());
    const size_t plain = std::countr_zero(simd::bits(chunk == simd::repeat(quote)) | 1U << simd::chunk_size);
    const size_t found = plain < simd::chunk_size;
    simd::store(out, chunk);
    out += std::min(plain + found, text.size());
    text.remove_prefix(std::min(plain + 2 * found, text.size()));
  }
  return arena.keep(out);
}

}  // namespace tenon::formats::csv
