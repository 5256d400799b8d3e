#include "values/utf8.h"

#include <algorithm>

#include "values/digits.h"

namespace tenon {
namespace {

/// How many of the eight bytes start a code point.
size_t count_leads(uint64_t word) { return ((~word >> 7 | word >> 6) & each_byte(1)) * each_byte(1) >> 56; }

}  // namespace

bool is_ascii(std::string_view text) {
  uint64_t seen = 0;
  if (text.size() < 8) {
    for (const char byte : text) seen |= static_cast<uint8_t>(byte);
  } else {
    for (size_t at = 0; at + 8 < text.size(); at += 8) seen |= load_word(text.data() + at);
    seen |= load_word(text.data() + text.size() - 8);
  }
  return (seen & each_byte(0x80)) == 0;
}

size_t count_code_points(std::string_view text) {
  size_t count = 0;
  size_t at = 0;
  for (; at + 8 <= text.size(); at += 8) count += count_leads(load_word(text.data() + at));
  for (; at < text.size(); ++at) count += !is_continuation(text[at]);
  return count;
}

size_t skip_code_points(std::string_view text, size_t count) {
  size_t at = 0;
  for (; count >= 8 && at + 8 <= text.size(); at += 8) count -= count_leads(load_word(text.data() + at));
  for (; at < text.size(); ++at)
    if (!is_continuation(text[at]) && count-- == 0) break;
  return at;
}

bool equals_ignoring_ascii_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, ascii_lower, ascii_lower);
}

}  // namespace tenon
