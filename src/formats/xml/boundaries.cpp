#include "formats/xml/boundaries.h"

#include "simd/short_text.h"

namespace tenon::formats::xml {
namespace {

constexpr size_t none = std::string_view::npos;
constexpr size_t word_size = 64;

size_t size_through(std::string_view text, std::string_view closer, size_t from) {
  const size_t found = text.find(closer, from);
  return found == none ? 0 : found + closer.size();
}

size_t tag_size(std::string_view text) {
  for (size_t at = 0;; ++at) {
    at += simd::find_first(text.substr(at), [](simd::Chunk c) { return (c == '>') | (c == '"') | (c == '\''); });
    if (at == text.size()) return 0;
    if (text[at] == '>') return at + 1;
    const simd::Chunk quote = simd::repeat(text[at++]);
    at += simd::find_first(text.substr(at), [&](simd::Chunk c) { return c == quote; });
    if (at == text.size()) return 0;
  }
}

/// A bit for each `<` and each `/>` that starts in the 64 bytes at `at`.
uint64_t find_marks(const char* at) {
  uint64_t marks = 0;
#pragma GCC unroll 4
  for (size_t i = 0; i < word_size; i += simd::chunk_size) {
    const simd::Chunk chunk = simd::load(at + i);
    marks |= uint64_t{simd::bits((chunk == '<') | ((chunk == '/') & (simd::load(at + i + 1) == '>')))} << i;
  }
  return marks;
}

}  // namespace

size_t token_size(std::string_view text) {
  if (text.starts_with("<!--")) return size_through(text, "-->", 4);
  if (text.starts_with("<![")) return size_through(text, "]]>", 3);
  if (text.starts_with("<?")) return size_through(text, "?>", 2);
  return tag_size(text);
}

size_t element_size(std::string_view text) {
  const char* bytes = text.data();
  ptrdiff_t depth = 0;
  size_t tag = none;  // The latest, until it is known whether it ends with `/>`.
  for (size_t base = 0, next = 0; base + 1 < text.size(); base = next) {
    next = base + word_size;
    uint64_t marks = find_marks(bytes + base);
    if (next >= text.size()) marks &= (uint64_t{1} << (text.size() - 1 - base)) - 1;
    for (; marks; marks &= marks - 1) {
      const size_t at = base + std::countr_zero(marks);
      const char second = bytes[at + 1];
      if (second == '>') {
        // Text and attributes may hold `/>` too.
        if (tag == none) continue;
        const size_t end = tag + tag_size(text.substr(tag));
        if (end == tag) return 0;
        tag = none;
        if (bytes[end - 2] == '/' && --depth == 0) return end;
      } else if (second == '!' || second == '?') [[unlikely]] {
        next = at + token_size(text.substr(at));
        if (next == at) return 0;
        break;
      } else {
        tag = at;
        depth += 1 - 2 * (second == '/');
        if (depth == 0) return size_through(text, ">", at);
      }
    }
  }
  return 0;
}

}  // namespace tenon::formats::xml
