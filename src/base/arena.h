#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/padding.h"

namespace tenon {

/// Memory that is handed out in order and taken back all at once. It runs no destructors.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  /// Uninitialised room for `count` items.
  template <class T>
  T* allocate(size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    char* start = next_ + (-reinterpret_cast<uintptr_t>(next_) & (alignof(T) - 1));
    const size_t bytes = count * sizeof(T);
    if (end_ - start <= static_cast<ptrdiff_t>(bytes)) [[unlikely]]
      start = grow(bytes);
    next_ = start + bytes;
    return reinterpret_cast<T*>(start);
  }

  template <class T>
  T* zeros(size_t count) {
    T* items = allocate<T>(count);
    std::memset(static_cast<void*>(items), 0, count * sizeof(T));
    return items;
  }

  template <class T, class... Arguments>
  T& make(Arguments&&... arguments) {
    return *new (allocate<T>(1)) T(std::forward<Arguments>(arguments)...);
  }

  std::string_view copy(std::string_view text) {
    char* start = allocate<char>(text.size());
    return {start, text.copy(start, text.size())};
  }

  /// Room to write up to `bytes` bytes, and `padding` more as scratch. `keep` then claims what was written; nothing
  /// else may be allocated between the two.
  char* reserve(size_t bytes) {
    if (end_ - next_ <= static_cast<ptrdiff_t>(bytes)) [[unlikely]]
      next_ = grow(bytes);
    return next_;
  }
  std::string_view keep(char* end) {
    const std::string_view text(next_, end);
    next_ = end;
    return text;
  }

  struct Mark {
    size_t chunks = 0;
    char* next = nullptr;
  };
  Mark mark() const { return {used_chunks_, next_}; }
  /// Takes back what was handed out since the mark, and keeps the memory for reuse.
  void rewind(Mark mark);
  void reset() { rewind({}); }
  /// Takes everything back and returns the memory to the system.
  void release();

  /// The bytes held from the system.
  size_t capacity() const { return capacity_; }

 private:
  struct Chunk {
    char* start;
    size_t size;
  };

  char* grow(size_t bytes);

  char* next_ = nullptr;
  char* end_ = nullptr;
  std::vector<Chunk> chunks_;
  size_t used_chunks_ = 0;
  size_t capacity_ = 0;
};

}  // namespace tenon
