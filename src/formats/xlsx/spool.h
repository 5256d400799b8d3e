#pragma once

#include <string_view>

#include "base/buffer.h"
#include "io/descriptor.h"

namespace tenon::formats::xlsx {

/// Bytes that are written once and then read in any order. Past a size they move to a temporary file with no name,
/// which is mapped, so that the system may drop them from memory at any time.
class Spool {
 public:
  explicit Spool(size_t most_in_memory) : most_in_memory_(most_in_memory) {}
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  void append(std::string_view bytes) {
    held_.append(bytes);
    if (held_.size() > most_in_memory_) [[unlikely]]
      write_held();
  }
  size_t size() const { return written_ + held_.size(); }

  /// Ends the writing, and gives all the bytes, with padding.
  std::string_view finish();
  /// Lets go of the pages that have been read. They come back when they are read again.
  void release_pages() const;

 private:
  void write_held();

  size_t most_in_memory_;
  Buffer held_;
  io::Descriptor file_;
  size_t written_ = 0;
  char* mapping_ = nullptr;
};

}  // namespace tenon::formats::xlsx
