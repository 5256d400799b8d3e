#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "base/buffer.h"

/// Rows in the layout of PostgreSQL's binary COPY, which serves every product: a 16-bit count of cells, and for each a
/// 32-bit length, or -1 for null, and its bytes.
namespace tenon::connect {

static_assert(std::endian::native == std::endian::little);

template <class T>
T get_big_endian(const char* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return std::byteswap(value);
}

template <class T>
char* put_big_endian(char* out, T value) {
  value = std::byteswap(value);
  std::memcpy(out, &value, sizeof value);
  return out + sizeof value;
}

template <class T>
void append_big_endian(Buffer& block, T value) {
  block.keep(put_big_endian(block.reserve(sizeof value), value));
}

inline void begin_row(Buffer& block, size_t cells) { append_big_endian(block, static_cast<uint16_t>(cells)); }
inline void add_null_cell(Buffer& block) { append_big_endian<int32_t>(block, -1); }
inline void add_cell(Buffer& block, std::string_view bytes) {
  append_big_endian(block, static_cast<int32_t>(bytes.size()));
  block.append(bytes);
}

/// Each moves `at` past what it reads.
inline size_t take_cell_count(const char*& at) { return get_big_endian<uint16_t>(std::exchange(at, at + 2)); }
inline std::optional<std::string_view> take_cell(const char*& at) {
  const auto size = get_big_endian<int32_t>(at);
  at += sizeof size;
  if (size < 0) return std::nullopt;
  return std::string_view(std::exchange(at, at + size), size);
}

}  // namespace tenon::connect
