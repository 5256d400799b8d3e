#pragma once

#include "simd/short_text.h"

namespace tenon::simd {

/// What padded text has before its first CR or LF.
inline std::string_view first_line(std::string_view text) {
  return text.substr(0, find_first(text, [](Chunk chunk) { return (chunk == '\n') | (chunk == '\r'); }));
}

}  // namespace tenon::simd
