#include "connect/files/inputs.h"

#include <fmt/format.h>
#include <filesystem>

#include "base/usage_error.h"
#include "io/input_file.h"

namespace tenon::connect {

class Inputs::Peek final : public io::Input {
 public:
  explicit Peek(Stream& stream) : stream_(stream) {}

  size_t read(char* into, size_t capacity) override {
    size_t count = stream_.peeked.read(into, capacity, offset_);
    if (count == 0) {
      count = stream_.rest->read(into, capacity);
      if (!stream_.is_taken) stream_.peeked.append({into, count});
    }
    offset_ += count;
    return count;
  }

  bool ready(int milliseconds) override { return offset_ < stream_.peeked.size() || stream_.rest->ready(milliseconds); }

 private:
  Stream& stream_;
  size_t offset_ = 0;
};

bool is_stream(const std::string& path) {
  std::error_code missing;
  return path == "-" || std::filesystem::is_other(path, missing);
}

Inputs::Stream& Inputs::find_stream(const std::string& path) {
  auto found = streams_.find(path);
  if (found == streams_.end()) {
    constexpr size_t most_peeked_in_memory = size_t{8} << 20;
    found = streams_
                .emplace(path, Stream{{context_.temporary_folder, most_peeked_in_memory},
                                      io::open_input(path, {&context_.bytes_read, context_.interrupted})})
                .first;
  }
  if (!found->second.is_taken) return found->second;
  throw usage_error(
      fmt::format("two sources read {}, which can be read only once", path == "-" ? "standard input" : path),
      "let the flows share one source");
}

std::unique_ptr<io::Input> Inputs::peek(const std::string& path) {
  const std::string first = io::expand_path(path).front();
  if (!is_stream(first)) return io::open_input(first);
  const std::scoped_lock lock(mutex_);
  return std::make_unique<Peek>(find_stream(first));
}

std::unique_ptr<io::Input> Inputs::open(const std::string& path) {
  if (!is_stream(path) || path == "/dev/null")
    return io::open_input(path, {&context_.bytes_read, context_.interrupted});
  const std::scoped_lock lock(mutex_);
  Stream& stream = find_stream(path);
  stream.is_taken = true;
  return std::make_unique<Peek>(stream);
}

}  // namespace tenon::connect
