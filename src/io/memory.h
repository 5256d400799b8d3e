#pragma once

#include <memory>
#include <string>

#include "io/stream.h"

namespace tenon::io {

std::unique_ptr<Input> open_memory(std::string bytes);

/// Gives `start`, and then what is left of `rest`.
std::unique_ptr<Input> prepend(std::string start, std::unique_ptr<Input> rest);

/// The rest of the input. It throws if that is more than `limit` bytes; `file` is for the message.
std::string read_all(Input& input, size_t limit, const std::string& file);

class MemoryOutput final : public Output {
 public:
  void write(std::string_view bytes) override { bytes_ += bytes; }
  void finish() override {}
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

}  // namespace tenon::io
