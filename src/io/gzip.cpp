#include <isa-l/igzip_lib.h>

#include <algorithm>

#include "io/packing.h"

namespace tenon::io {
namespace {

/// ISA-L counts in 32 bits.
constexpr size_t largest_step = size_t{1} << 30;

/// Runs `work` on a stream of ISA-L, and gives the count of bytes that it wrote.
template <class Stream, class Work>
size_t transfer(Stream& stream, std::string_view& from, char* into, size_t capacity, Work work) {
  const size_t offered = std::min(from.size(), largest_step);
  const size_t room = std::min(capacity, largest_step);
  stream.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(from.data()));
  stream.avail_in = offered;
  stream.next_out = reinterpret_cast<uint8_t*>(into);
  stream.avail_out = room;
  work();
  from.remove_prefix(offered - stream.avail_in);
  return room - stream.avail_out;
}

class GzipUnpacker final : public Codec {
 public:
  Step step(std::string_view& from, char* into, size_t capacity, bool /*last*/) override {
    if (phase_ == Phase::Between) {
      // Tape and archive tools pad the end with zeros.
      from.remove_prefix(std::min(from.find_first_not_of('\0'), from.size()));
      if (from.empty()) return {.member_ended = true};
      phase_ = Phase::Start;
    }
    if (phase_ == Phase::Start) {
      if (!from.starts_with('\x1F')) return {.error = not_gzip};
      isal_inflate_init(&state_);
      isal_gzip_header_init(&header_);
      phase_ = Phase::Header;
    }
    return phase_ == Phase::Header ? read_header(from, into, capacity) : inflate(from, into, capacity);
  }

 private:
  enum class Phase : uint8_t { Start, Header, Body, Between };

  static constexpr std::string_view not_gzip = "there are bytes that are not gzip";

  // `isal_inflate` can read a header too, but forgets its flags if it comes in two pieces.
  Step read_header(std::string_view& from, char* into, size_t capacity) {
    int outcome = 0;
    transfer(state_, from, into, capacity, [&] { outcome = isal_read_gzip_header(&state_, &header_); });
    if (outcome == ISAL_END_INPUT) return {};
    if (outcome != ISAL_DECOMP_OK) return {.error = not_gzip};
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    phase_ = Phase::Body;
    return {};
  }

  Step inflate(std::string_view& from, char* into, size_t capacity) {
    int outcome = 0;
    const size_t written = transfer(state_, from, into, capacity, [&] { outcome = isal_inflate(&state_); });
    if (outcome == ISAL_INCORRECT_CHECKSUM) return {.error = "its checksum is wrong"};
    if (outcome != ISAL_DECOMP_OK) return {.error = "it is damaged"};
    if (state_.block_state == ISAL_BLOCK_FINISH) phase_ = Phase::Between;
    return {.written = written, .member_ended = phase_ == Phase::Between};
  }

  Phase phase_ = Phase::Start;
  inflate_state state_;
  isal_gzip_header header_;
};

class GzipPacker final : public Codec {
 public:
  GzipPacker() {
    isal_deflate_init(&stream_);
    stream_.gzip_flag = IGZIP_GZIP;
    stream_.level = 2;
    stream_.level_buf = tables_;
    stream_.level_buf_size = sizeof tables_;
  }

  Step step(std::string_view& from, char* into, size_t capacity, bool last) override {
    stream_.end_of_stream = last && from.size() <= largest_step;
    int outcome = 0;
    const size_t written = transfer(stream_, from, into, capacity, [&] { outcome = isal_deflate(&stream_); });
    if (outcome != COMP_OK) return {.error = "gzip failed"};
    return {.written = written, .member_ended = stream_.internal_state.state == ZSTATE_END};
  }

 private:
  isal_zstream stream_;
  alignas(64) uint8_t tables_[ISAL_DEF_LVL2_DEFAULT];
};

}  // namespace

constinit const Packing gzip_packing = {
    .extension = ".gz",
    .name = "gzip",
    .make_unpacker = []() -> std::unique_ptr<Codec> { return std::make_unique<GzipUnpacker>(); },
    .make_packer = []() -> std::unique_ptr<Codec> { return std::make_unique<GzipPacker>(); },
};

}  // namespace tenon::io
