#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "formats/format.h"

namespace tenon::formats {

/// The endpoint's input as UTF-8, by its byte order mark or `encoding:`.
std::unique_ptr<io::Input> decoded_input(const Spec& spec, std::unique_ptr<io::Input> input);

/// `max_record:`, or 64 MiB.
size_t max_record_size(const Spec& spec);

/// Whole records in a buffer that one worker owns, and may change.
struct TextBlock {
  Buffer bytes;
  int64_t first_line = 1;
  bool last = false;  ///< Known to end the input. An input may also end after a block that did not know.

  std::string_view text() const { return bytes.view(); }
  /// Counts from the start of the block, so it is for messages only.
  int64_t line_at(size_t offset) const;
};

/// The error for a byte that is not UTF-8, which names its line and `encoding:`. A format's `decode` finds the byte
/// with `simd::valid_utf8_prefix`, decodes the records before it, and gives this as `Decoded::failure`.
Failure not_utf8(const std::string& file, const TextBlock& block, size_t offset);

/// Hands out an input as blocks of whole records, and carries the unfinished one over to the next block. It never
/// waits for a pipe while it holds a whole record. One thread uses it at a time.
class BlockCutter {
 public:
  struct Cut {
    size_t size = 0;         ///< The whole records at the start of the text; 0 asks for more text.
    int64_t line_ends = -1;  ///< Within them, if they were counted on the way; else the cutter counts.
  };
  /// Gets padded text that is not empty and starts at a record. After giving 0 it gets the same text and more, about
  /// twice as much, so it may scan from the start each time. With `at_end` no more will come, and 0 takes all.
  using FindCut = std::function<Cut(std::string_view text, bool at_end)>;

  /// Text formats pass `decoded_input(…)`.
  BlockCutter(const ReadSpec& spec, std::unique_ptr<io::Input> input);

  /// False at the end. It throws `limit_exceeded` for a record over `max_record:`, and an error of the input once the
  /// records before it are handed out.
  bool fetch(TextBlock& block, const FindCut& find_cut);

  /// What has been read and not handed out, with padding: for a header or a prologue. Any other call may move it.
  std::string_view ahead() const { return ahead_.view(); }
  /// Makes `ahead` longer, about twice as long; false at the end. It throws as `fetch` does.
  bool read_ahead();
  /// Drops the start of `ahead`, which must not end between a CR and its LF.
  void skip(size_t bytes);
  /// Whether `ahead` reaches the end of the input.
  bool at_end() const { return at_end_; }
  /// The line on which `ahead` starts.
  int64_t line() const { return line_; }
  const std::string& file() const { return file_; }

 private:
  void fill(Buffer& bytes, size_t target, bool must_grow);
  void grow(Buffer& bytes);
  void enter_stretch();

  std::unique_ptr<io::Input> input_;
  std::string file_;
  size_t max_record_;
  size_t block_size_;
  size_t next_size_;  ///< Less than `block_size_` while the format takes only the start of what it is offered.
  Stretch* stretch_;
  Buffer ahead_;
  int64_t line_ = 1;
  bool at_end_ = false;
  std::exception_ptr failure_;
};

/// A `FindCut` for records that are lines, ended by LF, CR LF or CR.
BlockCutter::Cut cut_at_line_end(std::string_view text, bool at_end);

}  // namespace tenon::formats
