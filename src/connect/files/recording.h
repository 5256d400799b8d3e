#pragma once

#include <string>
#include <string_view>

#include "io/descriptor.h"

namespace tenon::connect {

/// Bytes that are kept to be read again: the first few in memory, and the rest in a nameless file in `folder`.
class Recording {
 public:
  Recording(std::string folder, size_t most_in_memory);

  void append(std::string_view bytes);
  /// Gives 0 at the end.
  size_t read(char* into, size_t capacity, size_t offset) const;
  size_t size() const { return size_; }

 private:
  void open_file();
  std::string describe_file() const { return "a temporary file in " + folder_; }

  std::string folder_;
  size_t most_in_memory_;
  std::string start_;
  io::Descriptor file_;
  size_t size_ = 0;
};

}  // namespace tenon::connect
