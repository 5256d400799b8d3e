#include <fmt/format.h>

#include <algorithm>

#include "base/codes.h"
#include "base/fault.h"
#include "io/encoding.h"
#include "io/memory.h"

namespace tenon::io {
namespace {

using namespace std::string_view_literals;

constexpr size_t piece_size = size_t{64} << 10;

struct Mark {
  std::string_view bytes;
  std::string_view encoding;
};

/// A mark comes before any shorter one that it starts with.
constexpr Mark marks[] = {{utf8_mark, "UTF-8"},
                          {"\xFF\xFE\0\0"sv, "UTF-32LE"},
                          {"\0\0\xFE\xFF"sv, "UTF-32BE"},
                          {"\xFF\xFE", "UTF-16LE"},
                          {"\xFE\xFF", "UTF-16BE"}};

class TranscodedInput final : public Input {
 public:
  TranscodedInput(std::unique_ptr<Input> input, std::string encoding, std::string file)
      : input_(std::move(input)),
        transcoder_(encoding, Transcoder::Way::Decode),
        encoding_(std::move(encoding)),
        file_(std::move(file)) {}

  size_t read(char* into, size_t capacity) override {
    while (given_ == decoded_.size()) {
      if (invalid_) fail();
      if (at_end_) return 0;
      decode_piece();
    }
    const size_t count = decoded_.view().copy(into, capacity, given_);
    given_ += count;
    return count;
  }

  bool ready(int milliseconds) override {
    return given_ < decoded_.size() || invalid_ || at_end_ || input_->ready(milliseconds);
  }

 private:
  void decode_piece() {
    decoded_.clear();
    given_ = 0;
    char* start = encoded_.reserve(piece_size);
    const size_t count = input_->read(start, piece_size);
    encoded_.keep(start + count);
    at_end_ = count == 0;
    std::string_view rest = encoded_.view();
    invalid_ = !transcoder_.convert_part(rest, decoded_) || (at_end_ && !rest.empty());
    if (at_end_) transcoder_.end_parts(decoded_);
    std::memmove(encoded_.data(), rest.data(), rest.size());
    encoded_.truncate(rest.size());
  }

  [[noreturn]] void fail() const {
    const auto byte = static_cast<uint8_t>(encoded_.view().front());
    Failure failure(codes::wrong_encoding,
                    at_end_ ? fmt::format("the file ends within a character of {}", encoding_)
                            : fmt::format("the file is not {}: it has the byte 0x{:02X}", encoding_, byte),
                    file_);
    failure.hint = "name the file's encoding with `encoding:`";
    throw failure;
  }

  std::unique_ptr<Input> input_;
  Transcoder transcoder_;
  std::string encoding_;
  std::string file_;
  Buffer encoded_;
  Buffer decoded_;
  size_t given_ = 0;
  bool invalid_ = false;
  bool at_end_ = false;
};

/// Reads no more than it must, since a pipe may be slow.
std::string read_possible_mark(Input& input) {
  std::string start;
  const auto may_follow = [&](const Mark& mark) {
    return mark.bytes.size() > start.size() && mark.bytes.starts_with(start);
  };
  char byte = 0;
  while (std::ranges::any_of(marks, may_follow) && input.read(&byte, 1) == 1) start += byte;
  return start;
}

}  // namespace

std::unique_ptr<Input> decode_input(std::unique_ptr<Input> input, std::string encoding, std::string file) {
  std::string start = read_possible_mark(*input);
  const Mark* mark = std::ranges::find_if(marks, [&](const Mark& each) { return start.starts_with(each.bytes); });
  if (mark != std::end(marks)) {
    encoding = mark->encoding;
    start.erase(0, mark->bytes.size());
  }
  input = prepend(std::move(start), std::move(input));
  if (is_utf8(encoding)) return input;
  return std::make_unique<TranscodedInput>(std::move(input), std::move(encoding), std::move(file));
}

}  // namespace tenon::io
