#include "connect/database/spooled_stream.h"

namespace tenon::connect {
namespace {

struct BlockHeader {
  size_t rows;
  size_t bytes;
};

}  // namespace

void SpooledStream::read_ahead(const Context& context) {
  if (recording_) return;
  recording_.emplace(context.temporary_folder, size_t{1} << 20);
  for (Buffer block; const size_t rows = stream_->fetch(block, context.block_size); block.clear()) {
    const BlockHeader header{rows, block.size()};
    recording_->append({reinterpret_cast<const char*>(&header), sizeof header});
    recording_->append(block.view());
  }
}

size_t SpooledStream::fetch(Buffer& block, size_t bytes) {
  if (!recording_) return stream_->fetch(block, bytes);
  if (offset_ == recording_->size()) return 0;
  BlockHeader header{};
  read(&header, sizeof header);
  char* out = block.reserve(header.bytes);
  read(out, header.bytes);
  block.keep(out + header.bytes);
  return header.rows;
}

void SpooledStream::read(void* into, size_t size) {
  for (size_t done = 0; done < size;)
    done += recording_->read(static_cast<char*>(into) + done, size - done, offset_ + done);
  offset_ += size;
}

}  // namespace tenon::connect
