#pragma once

#include <algorithm>

#include "functions/rows.h"
#include "simd/short_text.h"
#include "values/utf8.h"

/// Counting and searching in the text of a column, which has padding. ASCII takes the short way.
namespace tenon::functions {

inline size_t length_of(Text s) { return simd::is_ascii(s) ? s.size() : count_code_points(s); }

/// The bytes that the first `count` characters take; all of them if there are fewer.
inline size_t offset_of(Text s, size_t count) {
  if (count >= s.size()) return s.size();
  return simd::is_ascii(s.substr(0, count)) ? count : skip_code_points(s, count);
}

/// As `Text::find`, in linear time.
inline size_t find_text(Text s, Text part, size_t from = 0) {
  if (from + part.size() > s.size()) return Text::npos;
  if (part.empty()) return from;
  if (part.size() > simd::chunk_size) {
    const void* found = memmem(s.data() + from, s.size() - from, part.data(), part.size());
    return found ? static_cast<const char*>(found) - s.data() : Text::npos;
  }
  const simd::Chunk first = simd::repeat(part.front());
  const simd::Chunk last = simd::repeat(part.back());
  for (const size_t end = s.size() - part.size(); from <= end; from += simd::chunk_size) {
    const char* at = s.data() + from;
    uint32_t candidates = simd::bits((simd::load(at) == first) & (simd::load(at + part.size() - 1) == last));
    for (; candidates; candidates &= candidates - 1) {
      const size_t place = from + std::countr_zero(candidates);
      if (place > end) return Text::npos;
      if (simd::equal({s.data() + place, part.size()}, part)) return place;
    }
  }
  return Text::npos;
}

}  // namespace tenon::functions
