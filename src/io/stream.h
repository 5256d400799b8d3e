#pragma once

#include <cstddef>
#include <string_view>

namespace tenon::io {

/// Bytes to read in order. Errors are thrown as `Failure`.
class Input {
 public:
  virtual ~Input() = default;
  /// Waits for at least one byte, and gives 0 only at the end. A pipe may give fewer bytes than fit.
  virtual size_t read(char* into, size_t capacity) = 0;
  /// Waits at most this long for `read` to have something to give. Only a pipe or the like ever says no.
  virtual bool ready(int /*milliseconds*/) { return true; }
};

/// Bytes to write in order. Errors are thrown as `Failure`.
class Output {
 public:
  virtual ~Output() = default;
  virtual void write(std::string_view bytes) = 0;
  /// Writes what is held back, such as the end of a compressed stream. It commits nothing.
  virtual void finish() = 0;
};

}  // namespace tenon::io
