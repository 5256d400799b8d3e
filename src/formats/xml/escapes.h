#pragma once

#include <string_view>

#include "base/buffer.h"

namespace tenon::formats::xml {

enum class Within : bool { Text, Attribute };

/// The bytes of the character at `at` if XML cannot hold it, even as a reference; else 0. The text is valid UTF-8.
inline size_t forbidden_size(const char* at) {
  const auto byte = static_cast<unsigned char>(*at);
  if (byte < 0x20) return byte != '\t' && byte != '\n' && byte != '\r';
  return byte == 0xEF && at[1] == '\xBF' && (at[2] & 0xFE) == 0xBE ? 3 : 0;
}

/// Appends the text so that it reads back unchanged. Gives the place of the first character that XML cannot hold, where
/// it stops, or the text's size.
size_t append_escaped(Buffer& out, std::string_view text, Within within);

}  // namespace tenon::formats::xml
