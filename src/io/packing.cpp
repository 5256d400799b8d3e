#include "io/packing.h"

#include <fmt/format.h>
#include <strings.h>

#include "base/buffer.h"
#include "base/codes.h"
#include "base/fault.h"

namespace tenon::io {
namespace {

constexpr size_t packed_piece_size = size_t{128} << 10;

class UnpackedInput final : public Input {
 public:
  UnpackedInput(std::unique_ptr<Input> packed, const Packing& packing, std::string file)
      : packed_(std::move(packed)), codec_(packing.make_unpacker()), name_(packing.name), file_(std::move(file)) {}

  size_t read(char* into, size_t capacity) override {
    for (;;) {
      if (needs_bytes() && !refill()) {
        if (!between_members_) fail("it is cut off");
        return 0;
      }
      const Codec::Step step = codec_->step(pending_, into, capacity, false);
      if (!step.error.empty()) fail(step.error);
      between_members_ = step.member_ended;
      may_hold_output_ = step.written > 0 && !step.member_ended;
      if (step.written > 0) return step.written;
    }
  }

  bool ready(int milliseconds) override { return !pending_.empty() || packed_->ready(milliseconds); }

 private:
  bool needs_bytes() const { return pending_.empty() && !may_hold_output_; }

  bool refill() {
    char* start = piece_.reserve(packed_piece_size);
    pending_ = {start, packed_->read(start, packed_piece_size)};
    return !pending_.empty();
  }

  [[noreturn]] void fail(std::string_view reason) const {
    throw Failure(codes::malformed_file, fmt::format("the {} data cannot be unpacked: {}", name_, reason), file_);
  }

  std::unique_ptr<Input> packed_;
  std::unique_ptr<Codec> codec_;
  std::string_view name_;
  std::string file_;
  Buffer piece_;
  std::string_view pending_;
  bool between_members_ = false;
  bool may_hold_output_ = false;
};

}  // namespace

const Packing* packing_of(std::string_view path) {
  for (const Packing* packing : {&gzip_packing, &zstd_packing}) {
    const size_t size = packing->extension.size();
    if (path.size() > size && ::strncasecmp(&path[path.size() - size], packing->extension.data(), size) == 0)
      return packing;
  }
  return nullptr;
}

std::string_view without_packing_extension(std::string_view path) {
  if (const Packing* packing = packing_of(path)) path.remove_suffix(packing->extension.size());
  return path;
}

std::unique_ptr<Input> unpack(std::unique_ptr<Input> packed, const Packing& packing, std::string file) {
  return std::make_unique<UnpackedInput>(std::move(packed), packing, std::move(file));
}

}  // namespace tenon::io
