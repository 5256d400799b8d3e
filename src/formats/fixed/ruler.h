#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "io/encoding.h"
#include "types/options.h"

namespace tenon::formats::fixed {

/// Measures UTF-8 text in a file's `unit:`: characters, or the bytes that they take in its `encoding:`. It is for one
/// thread.
class Ruler {
 public:
  /// In place of an offset, for a place within a character.
  static constexpr uint32_t within_character = UINT32_MAX;

  explicit Ruler(const Options& options);

  /// Whether each ASCII character is one unit.
  bool ascii_is_narrow() const { return ascii_is_narrow_; }
  /// False for an encoding with shift codes, where a character's bytes depend on its neighbours.
  bool is_usable();

  size_t measure(std::string_view text);
  /// The bytes of the first `units`, rounded up to a whole character, or npos if the text is shorter.
  size_t advance(std::string_view text, size_t units);
  /// The byte offset of each place from 0 to `units`, going on past the end of the padded text as if it had spaces
  /// there. Null if each place is its own offset. It lasts until the next call.
  const uint32_t* locate(std::string_view text, size_t units);

 private:
  /// Moves `at` past one character.
  size_t take_character(const char*& at);
  size_t encoded_size(std::string_view text);

  bool counts_bytes_;
  bool ascii_is_narrow_ = true;
  std::unique_ptr<io::Transcoder> encoder_;
  Buffer encoded_;
  std::vector<uint8_t> sizes_;  ///< By code point; 0 until it is first met.
  std::vector<uint32_t> offsets_;
};

}  // namespace tenon::formats::fixed
