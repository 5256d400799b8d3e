#include <simdjson.h>

#include "simd/dispatch.h"
#include "simd/scan.h"

namespace tenon::simd {
namespace {

/// The size of the character at the start, or 0 if it is not one by table 3-7 of the Unicode Standard.
size_t valid_character_size(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return 1;
  const size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < size) return 0;
  const uint8_t lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  const uint8_t highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  if (static_cast<uint8_t>(text[1]) < lowest || static_cast<uint8_t>(text[1]) > highest) return 0;
  for (size_t at = 2; at < size; ++at)
    if ((text[at] & 0xC0) != 0x80) return 0;
  return size;
}

}  // namespace

size_t valid_utf8_prefix(std::string_view text) {
  if (text.empty() || (!is_turned_off() && simdjson::validate_utf8(text))) return text.size();
  size_t at = 0;
  while (at < text.size()) {
    const size_t size = valid_character_size(text.substr(at));
    if (size == 0) break;
    at += size;
  }
  return at;
}

}  // namespace tenon::simd
