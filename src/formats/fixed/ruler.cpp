#include "formats/fixed/ruler.h"

#include "simd/short_text.h"
#include "values/utf8.h"

namespace tenon::formats::fixed {
namespace {

using FourOffsets = uint32_t __attribute__((vector_size(16)));

/// Writes `first`, `first + 1` and so on to as many places as a chunk has bytes.
void count_up(uint32_t* offsets, size_t first) {
  FourOffsets four = FourOffsets{0, 1, 2, 3} + static_cast<uint32_t>(first);
#pragma GCC unroll 4
  for (size_t at = 0; at < simd::chunk_size; at += 4, four += 4) std::memcpy(offsets + at, &four, sizeof four);
}

}  // namespace

Ruler::Ruler(const Options& options) : counts_bytes_(options.text("unit") == "bytes") {
  const std::string encoding = options.text("encoding").value_or("");
  if (!counts_bytes_ || io::is_utf8(encoding) || !io::is_known_encoding(encoding)) return;
  encoder_ = std::make_unique<io::Transcoder>(encoding, io::Transcoder::Way::Encode);
  ascii_is_narrow_ = encoded_size("a") == 1;
}

bool Ruler::is_usable() {
  return !encoder_ ||
         (encoded_size("一一") == 2 * encoded_size("一") && encoded_size("가가") == 2 * encoded_size("가"));
}

size_t Ruler::encoded_size(std::string_view text) {
  encoded_.clear();
  encoder_->convert(text, encoded_);
  return encoded_.size();
}

inline size_t Ruler::take_character(const char*& at) {
  const char* start = at;
  const char32_t code = decode_utf8(at);
  if (!encoder_) return counts_bytes_ ? at - start : 1;
  if (code >= sizes_.size()) sizes_.resize(std::bit_ceil<size_t>(code + 1));
  // One that the encoding lacks is refused when its row is written.
  if (sizes_[code] == 0) sizes_[code] = static_cast<uint8_t>(std::max<size_t>(encoded_size({start, at}), 1));
  return sizes_[code];
}

size_t Ruler::measure(std::string_view text) {
  if (!encoder_) return counts_bytes_ ? text.size() : count_code_points(text);
  size_t units = 0;
  for (const char* at = text.begin(); at < text.end();) units += take_character(at);
  return units;
}

size_t Ruler::advance(std::string_view text, size_t units) {
  if (ascii_is_narrow_ && text.size() >= units && is_ascii(text.substr(0, units))) return units;
  const char* at = text.begin();
  size_t taken = 0;
  while (taken < units && at < text.end() && code_point_size(*at) <= static_cast<size_t>(text.end() - at))
    taken += take_character(at);
  return taken < units ? std::string_view::npos : at - text.begin();
}

const uint32_t* Ruler::locate(std::string_view text, size_t units) {
  if (ascii_is_narrow_ && simd::is_ascii(text.substr(0, units))) return nullptr;
  offsets_.resize(units + 2 * simd::chunk_size);
  uint32_t* offsets = offsets_.data();
  const size_t most_narrow = ascii_is_narrow_ ? simd::chunk_size : 0;
  size_t place = 0;
  size_t offset = 0;
  while (place <= units && offset < text.size()) {
    const char* at = text.data() + offset;
    const uint32_t stop = 1U << std::min(most_narrow, text.size() - offset);
    size_t narrow = 0;
    if (static_cast<uint8_t>(*at) < 0x80) narrow = std::countr_zero(simd::bits(simd::load(at) >= 0x80) | stop);
    if (narrow > 0) {
      count_up(offsets + place, offset);
      place += narrow;
      offset += narrow;
      continue;
    }
    const FourOffsets character = {static_cast<uint32_t>(offset), within_character, within_character, within_character};
    std::memcpy(offsets + place, &character, sizeof character);
    place += take_character(at);
    offset = at - text.data();
  }
  for (; place <= units; place += simd::chunk_size, offset += simd::chunk_size) count_up(offsets + place, offset);
  return offsets;
}

}  // namespace tenon::formats::fixed
