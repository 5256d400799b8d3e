#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "base/arena.h"

/// Bytes stored after their length, so that one pointer finds both.
namespace tenon::engine {

inline constexpr size_t size_prefix = sizeof(uint32_t);

template <class T>
T load(const char* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

template <class T>
char* store(char* at, T value) {
  std::memcpy(at, &value, sizeof value);
  return at + sizeof value;
}

/// Copies padded bytes, and may write up to 31 more. Gives the end.
inline char* copy_padded(char* to, std::string_view bytes) {
  constexpr size_t short_size = 32;
  if (bytes.size() <= short_size) {
    std::memcpy(to, bytes.data(), short_size);
  } else {
    std::memcpy(to, bytes.data(), bytes.size());
  }
  return to + bytes.size();
}

inline char* store_sized(char* at, std::string_view bytes) {
  return copy_padded(store(at, static_cast<uint32_t>(bytes.size())), bytes);
}

inline const char* store_sized(Arena& arena, std::string_view bytes) {
  return arena.keep(store_sized(arena.reserve(size_prefix + bytes.size()), bytes)).data();
}

inline std::string_view load_sized(const char* at) { return {at + size_prefix, load<uint32_t>(at)}; }

}  // namespace tenon::engine
