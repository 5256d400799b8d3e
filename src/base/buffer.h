#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include "base/padding.h"

namespace tenon {

/// Bytes that grow at the end, with `padding` readable and writable bytes after them.
class Buffer {
 public:
  Buffer() = default;
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer();

  char* data() { return data_; }
  const char* data() const { return data_; }
  size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  std::string_view view() const { return {data_, size_}; }

  /// Makes room for `bytes` more and gives the place to write them. `keep` then claims what was written.
  char* reserve(size_t bytes) {
    if (capacity_ - size_ <= bytes) [[unlikely]]
      grow(bytes);
    return data_ + size_;
  }
  void keep(const char* end) { size_ = static_cast<size_t>(end - data_); }

  void append(std::string_view text) { size_ += text.copy(reserve(text.size()), text.size()); }
  void truncate(size_t size) { size_ = size; }
  void clear() { size_ = 0; }

  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

 private:
  void grow(size_t bytes);

  char* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace tenon
