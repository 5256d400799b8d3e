#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

/// Walking through text that is known to be valid UTF-8. Nothing here reads past the text.
namespace tenon {

constexpr bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

/// The bytes of the code point that starts with `lead`.
constexpr size_t code_point_size(char lead) {
  const auto byte = static_cast<uint8_t>(lead);
  return byte < 0x80 ? 1 : byte < 0xE0 ? 2 : byte < 0xF0 ? 3 : 4;
}

/// Moves `at` past the code point.
constexpr char32_t decode_utf8(const char*& at) {
  const auto lead = static_cast<uint8_t>(*at++);
  if (lead < 0x80) return lead;
  const size_t size = code_point_size(static_cast<char>(lead));
  char32_t code = lead & (0x7F >> size);
  for (size_t i = 1; i < size; ++i) code = code << 6 | (*at++ & 0x3F);
  return code;
}

/// Writes up to 4 bytes and returns their end.
constexpr char* encode_utf8(char* out, char32_t code) {
  const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  *out++ = static_cast<char>(more ? 0xFF80 >> more | code >> 6 * more : code);
  for (int i = more - 1; i >= 0; --i) *out++ = static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
  return out;
}

bool is_ascii(std::string_view text);
size_t count_code_points(std::string_view text);
/// The bytes that the first `count` code points take; the text's size if it has fewer.
size_t skip_code_points(std::string_view text, size_t count);

/// Unicode's White_Space.
constexpr bool is_white_space(char32_t code) {
  if (code < 0x80) return code == ' ' || (code >= '\t' && code <= '\r');
  return code == 0x85 || code == 0xA0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200A) || code == 0x2028 ||
         code == 0x2029 || code == 0x202F || code == 0x205F || code == 0x3000;
}

constexpr std::string_view trim_start(std::string_view text) {
  while (!text.empty()) {
    const char* next = text.data();
    if (!is_white_space(decode_utf8(next))) break;
    text.remove_prefix(static_cast<size_t>(next - text.data()));
  }
  return text;
}

constexpr std::string_view trim_end(std::string_view text) {
  while (!text.empty()) {
    size_t last = text.size() - 1;
    while (last > 0 && is_continuation(text[last])) --last;
    const char* at = text.data() + last;
    if (!is_white_space(decode_utf8(at))) break;
    text.remove_suffix(text.size() - last);
  }
  return text;
}

constexpr std::string_view trim(std::string_view text) { return trim_end(trim_start(text)); }

constexpr char ascii_lower(char byte) { return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte + 32) : byte; }
bool equals_ignoring_ascii_case(std::string_view a, std::string_view b);

}  // namespace tenon
