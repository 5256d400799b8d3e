#include "io/memory.h"

#include <fmt/format.h>

#include "base/codes.h"
#include "base/fault.h"

namespace tenon::io {
namespace {

class MemoryInput final : public Input {
 public:
  MemoryInput(std::string start, std::unique_ptr<Input> rest) : start_(std::move(start)), rest_(std::move(rest)) {}

  size_t read(char* into, size_t capacity) override {
    if (given_ == start_.size()) return rest_ ? rest_->read(into, capacity) : 0;
    const size_t count = start_.copy(into, capacity, given_);
    given_ += count;
    return count;
  }

  bool ready(int milliseconds) override { return given_ < start_.size() || !rest_ || rest_->ready(milliseconds); }

 private:
  std::string start_;
  size_t given_ = 0;
  std::unique_ptr<Input> rest_;
};

}  // namespace

std::unique_ptr<Input> open_memory(std::string bytes) { return prepend(std::move(bytes), nullptr); }

std::unique_ptr<Input> prepend(std::string start, std::unique_ptr<Input> rest) {
  return std::make_unique<MemoryInput>(std::move(start), std::move(rest));
}

std::string read_all(Input& input, size_t limit, const std::string& file) {
  std::string bytes;
  char piece[64 << 10];
  while (const size_t count = input.read(piece, sizeof piece)) {
    if (count > limit - bytes.size())
      throw Failure(codes::limit_exceeded, fmt::format("the file is larger than {} bytes", limit), file);
    bytes.append(piece, count);
  }
  return bytes;
}

}  // namespace tenon::io
