#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "base/saved.h"
#include "connect/follow/folder_watch.h"
#include "formats/format.h"

namespace tenon::connect {

/// How far a file has been read, with enough of its bytes to tell whether it is still the same file.
struct ReadPosition {
  uint64_t offset = 0;
  int64_t line = 0;
  uint64_t header_size = 0;
  /// The first bytes of the file, and the last before `offset`.
  std::string first_bytes;
  std::string last_bytes;
};

/// One file of a followed source, under whatever name it has come to have.
class FollowedFile {
 public:
  /// The whole lines that one round reads.
  struct Piece {
    FollowedFile* file;
    uint64_t end;
    ReadPosition at_end;
    formats::Stretch stretch;
  };

  FollowedFile() = default;
  explicit FollowedFile(SavedReader& saved);
  void save(SavedWriter& saved) const;

  /// False if it is gone, or is no longer the file with that identity.
  bool open(const std::string& path, FileIdentity expected);
  bool is_open() const { return file_.is_open(); }
  /// Looks at its size again.
  void refresh();
  /// It no longer holds what was read of it.
  bool is_truncated() const { return is_truncated_; }
  bool holds(const ReadPosition& position) const;
  /// Whether it starts as the file did that was read up to there, but is shorter.
  bool is_earlier_copy(const ReadPosition& position) const;
  /// Whether the other starts with what this one holds.
  bool is_copy_of(const FollowedFile& other) const;
  void move_to(ReadPosition position);

  /// Up to about `bytes` more. A record is whole once the next starts, or, with `ends_when_quiet`, after a second with
  /// no writing. So is a last line with no line end, in a file that was rotated away.
  std::optional<Piece> next_piece(size_t bytes, const std::string& encoding, bool ends_when_quiet);
  std::unique_ptr<io::Input> read(const Piece& piece) const;
  void advance(const Piece& piece);

  bool is_quiet() const { return status.seconds_quiet() > 1; }
  uint64_t unread() const { return is_history ? 0 : status.size - std::min(status.size, position.offset); }

  std::string name;
  FileStatus status;
  ReadPosition position;
  /// The source's path names it now.
  bool is_live = false;
  /// It was rotated away before the first run, and is never read.
  bool is_history = false;
  /// When it was last found in its folder.
  std::chrono::steady_clock::time_point seen_at = std::chrono::steady_clock::now();

 private:
  class PieceInput;

  std::string bytes_at(uint64_t offset, size_t size) const;
  ReadPosition position_at(uint64_t offset) const;
  /// Where the last line before `end` starts, or `floor`.
  uint64_t line_start_before(uint64_t end, uint64_t floor) const;
  uint64_t after_lines(int64_t count) const;
  void find_line_end(const std::string& encoding);

  io::Descriptor file_;
  /// Its end, when it was last looked at.
  ReadPosition seen_;
  bool is_truncated_ = false;
  std::string line_end_;
  size_t mark_size_ = 0;
  /// No whole record ends between the position and here.
  uint64_t scanned_ = 0;
};

}  // namespace tenon::connect
