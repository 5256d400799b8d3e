#include "base/saved.h"

#include "base/codes.h"
#include "base/fault.h"

// A number takes seven bits to a byte, lowest first, with the top bit set in all but the last.
namespace tenon {

void SavedWriter::number(int64_t value) {
  auto rest = static_cast<uint64_t>(value);
  for (; rest >= 0x80; rest >>= 7) bytes += static_cast<char>(rest | 0x80);
  bytes += static_cast<char>(rest);
}

void SavedWriter::text(std::string_view value) {
  number(std::ssize(value));
  bytes += value;
}

std::string_view SavedReader::take(size_t size) {
  if (size > rest_.size()) throw Failure(codes::unusable_state, "the saved state is damaged");
  rest_.remove_prefix(size);
  return {rest_.data() - size, size};
}

int64_t SavedReader::number() {
  uint64_t value = 0;
  for (uint64_t shift = 0, byte = 0x80; byte >= 0x80 && shift < 64; shift += 7) {
    byte = static_cast<uint8_t>(take(1)[0]);
    value |= (byte & 0x7F) << shift;
  }
  return static_cast<int64_t>(value);
}

std::string_view SavedReader::text() { return take(size()); }

}  // namespace tenon
