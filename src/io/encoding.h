#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "io/stream.h"

/// Encodings have iconv's names. An empty name means UTF-8.
namespace tenon::io {

inline constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

bool is_known_encoding(std::string_view name);
bool is_utf8(std::string_view name);

/// Gives the input as UTF-8 with no byte order mark. A mark sets the encoding; without one it is `encoding`. Input
/// that is already UTF-8 passes unchecked, so that its reader can check it on many threads. Other bytes that are not
/// of the encoding throw, after all that came before them has been given. `file` is for the message.
std::unique_ptr<Input> decode_input(std::unique_ptr<Input> input, std::string encoding, std::string file);

/// Converts whole pieces of text between UTF-8 and one encoding, for one thread.
class Transcoder {
 public:
  enum class Way : uint8_t { Decode, Encode };

  /// Throws a `Failure` if the encoding is not known.
  Transcoder(std::string_view encoding, Way way);
  Transcoder(const Transcoder&) = delete;
  Transcoder& operator=(const Transcoder&) = delete;
  ~Transcoder();

  /// Appends to `out`, and gives how much of `text` was converted: all of it, or what comes before the first
  /// character that is invalid or that the encoding lacks. It never writes a byte order mark.
  size_t convert(std::string_view text, Buffer& out);

  /// For text that comes in pieces, so that a shift state carries on. It takes what it can from the front of `text`,
  /// leaves a character that is cut off, and gives false at one that cannot be converted.
  bool convert_part(std::string_view& text, Buffer& out);
  /// Ends what `convert_part` began.
  void end_parts(Buffer& out);

 private:
  void* converter_;
};

/// True for "UTF-16" and "UTF-32", which name no byte order: they are written little-endian, after a mark.
bool needs_byte_order_mark(std::string_view encoding);

/// `"€" (U+20AC) cannot be written in CP932`, for the first character of `text`.
std::string describe_unwritable(std::string_view text, std::string_view encoding);

}  // namespace tenon::io
