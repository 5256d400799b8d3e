#include "connect/follow/followed_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <system_error>

#include "base/codes.h"
#include "connect/follow/archives.h"
#include "io/encoding.h"
#include "io/packing.h"

namespace tenon::connect {
namespace {

using namespace std::literals;

constexpr size_t sample_size = 256;
constexpr size_t search_size = size_t{16} << 10;

[[noreturn]] void fail_to_read(const std::string& name) {
  throw Failure(codes::cannot_read, fmt::format("cannot read {}: {}", name, std::generic_category().message(errno)));
}

}  // namespace

/// The header, and then the piece.
class FollowedFile::PieceInput final : public io::Input {
 public:
  PieceInput(const FollowedFile& file, const Piece& piece)
      : file_(file), piece_(piece), next_(file.position.header_size ? 0 : file.position.offset) {}

  size_t read(char* into, size_t capacity) override {
    const ReadPosition& start = file_.position;
    if (next_ == start.header_size) next_ = start.offset;
    const size_t wanted = std::min<uint64_t>(capacity, (next_ < start.offset ? start.header_size : piece_.end) - next_);
    if (wanted == 0) return 0;
    const ssize_t count = ::pread(file_.file_.number(), into, wanted, static_cast<off_t>(next_));
    if (count < 0) fail_to_read(file_.name);
    if (count == 0 || !file_.holds(piece_.at_end)) {
      Failure failure(codes::cannot_read, fmt::format("{} was truncated while it was being read", file_.name));
      failure.may_pass = true;
      throw failure;
    }
    next_ += static_cast<size_t>(count);
    return static_cast<size_t>(count);
  }

 private:
  const FollowedFile& file_;
  const Piece& piece_;
  uint64_t next_;
};

FollowedFile::FollowedFile(SavedReader& saved)
    : name(saved.text()),
      status{{saved.size(), saved.number()}},
      position{saved.size(), saved.number(), saved.size(), std::string(saved.text()), std::string(saved.text())},
      is_live(saved.number()),
      is_history(saved.number()) {}

void FollowedFile::save(SavedWriter& saved) const {
  saved.text(name);
  saved.number(static_cast<int64_t>(status.identity.inode));
  saved.number(status.identity.made_at);
  saved.number(static_cast<int64_t>(position.offset));
  saved.number(position.line);
  saved.number(static_cast<int64_t>(position.header_size));
  saved.text(position.first_bytes);
  saved.text(position.last_bytes);
  saved.number(is_live);
  saved.number(is_history);
}

bool FollowedFile::open(const std::string& path, FileIdentity expected) {
  io::Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file.is_open() && errno != ENOENT) fail_to_read(path);
  const std::optional<FileStatus> found = file.is_open() ? status_of(file) : std::nullopt;
  if (!found || found->identity != expected) return false;
  file_ = io::packing_of(path) ? unpacked_copy(file, path) : std::move(file);
  name = path;
  status = {expected};
  return true;
}

void FollowedFile::refresh() {
  const FileStatus before = std::exchange(status, status_of(file_).value_or(status));
  status.identity = before.identity;  // An archive is read from a copy.
  if (status.size == before.size && status.changed_at == before.changed_at && is_quiet()) return;
  seen_ = position_at(status.size);
  is_truncated_ = !holds(position);
}

std::string FollowedFile::bytes_at(uint64_t offset, size_t size) const {
  std::string bytes(size, '\0');
  const ssize_t count = ::pread(file_.number(), bytes.data(), size, static_cast<off_t>(offset));
  if (count < 0) fail_to_read(name);
  bytes.resize(static_cast<size_t>(count));
  return bytes;
}

ReadPosition FollowedFile::position_at(uint64_t offset) const {
  const size_t size = std::min<uint64_t>(offset, sample_size);
  return {offset, position.line, position.header_size, bytes_at(0, size), bytes_at(offset - size, size)};
}

bool FollowedFile::holds(const ReadPosition& other) const {
  const ReadPosition own = position_at(other.offset);
  return own.last_bytes.size() == std::min<uint64_t>(other.offset, sample_size) && own.last_bytes == other.last_bytes &&
         own.first_bytes == other.first_bytes;
}

bool FollowedFile::is_earlier_copy(const ReadPosition& other) const {
  return status.size > 0 && status.size < other.offset && other.first_bytes.starts_with(bytes_at(0, sample_size));
}

bool FollowedFile::is_copy_of(const FollowedFile& other) const { return other.holds(position_at(status.size)); }

void FollowedFile::move_to(ReadPosition new_position) {
  position = std::move(new_position);
  scanned_ = position.offset;
  is_truncated_ = false;
  line_end_.clear();
}

void FollowedFile::find_line_end(const std::string& encoding) {
  static constexpr std::pair<std::string_view, std::string_view> marks[] = {{io::utf8_mark, "\n"},
                                                                            {"\xFF\xFE\0\0"sv, "\n\0\0\0"sv},
                                                                            {"\0\0\xFE\xFF"sv, "\0\0\0\n"sv},
                                                                            {"\xFF\xFE", "\n\0"sv},
                                                                            {"\xFE\xFF", "\0\n"sv}};
  const std::string start = bytes_at(0, 4);
  for (const auto& [mark, line_end] : marks) {
    if (!start.starts_with(mark)) continue;
    mark_size_ = mark.size();
    line_end_ = line_end;
    return;
  }
  Buffer encoded;
  io::Transcoder(encoding.empty() ? "UTF-8" : encoding, io::Transcoder::Way::Encode).convert("\n", encoded);
  mark_size_ = 0;
  line_end_ = encoded.view();
}

uint64_t FollowedFile::line_start_before(uint64_t end, uint64_t floor) const {
  const size_t unit = line_end_.size();
  for (end -= end % unit; end > floor;) {
    const uint64_t start = end - std::min<uint64_t>(search_size, end - (floor - floor % unit));
    const std::string bytes = bytes_at(start, end - start);
    for (size_t at = bytes.size(); at > 0 && (at = bytes.rfind(line_end_, at - 1)) != std::string::npos;) {
      if (at % unit == 0) return start + at + unit;
    }
    end = start;
  }
  return floor;
}

uint64_t FollowedFile::after_lines(int64_t count) const {
  for (uint64_t start = 0; count > 0 && start < status.size; start += search_size) {
    const std::string bytes = bytes_at(start, search_size);
    for (size_t at = 0; (at = bytes.find(line_end_, at)) != std::string::npos; ++at) {
      if (at % line_end_.size() == 0 && --count == 0) return start + at + line_end_.size();
    }
  }
  return mark_size_;
}

std::optional<FollowedFile::Piece> FollowedFile::next_piece(size_t bytes, const std::string& encoding,
                                                            bool ends_when_quiet) {
  if (unread() == 0) return std::nullopt;
  if (position.offset == 0 || line_end_.empty()) find_line_end(encoding);
  scanned_ = std::max(scanned_, position.offset);
  uint64_t reach = scanned_;
  uint64_t end = scanned_;
  while (end == scanned_ && reach < status.size) {
    const uint64_t from = std::exchange(reach, std::min(status.size, reach + bytes));
    if (const uint64_t found = line_start_before(reach, from); found > from) end = found;
  }
  const bool has_ended = reach == status.size && is_quiet();
  if (has_ended && !is_live) end = status.size;
  const bool is_open = !(has_ended && (!is_live || ends_when_quiet));
  if (end == (is_open ? scanned_ : position.offset)) return std::nullopt;
  Piece piece{this, end, position_at(end), {.first_line = position.line, .is_open = is_open}};
  // The sample is of this file only if it has not been truncated since the last look.
  return holds(seen_) && holds(position) ? std::optional(std::move(piece)) : std::nullopt;
}

std::unique_ptr<io::Input> FollowedFile::read(const Piece& piece) const {
  return std::make_unique<PieceInput>(*this, piece);
}

void FollowedFile::advance(const Piece& piece) {
  scanned_ = piece.end;
  uint64_t end = piece.end;
  for (int64_t left = piece.stretch.lines_left; left > 0; --left) {
    end = line_start_before(end - line_end_.size(), std::max<uint64_t>(position.offset, mark_size_));
  }
  const uint64_t header_size = position.offset ? position.header_size : after_lines(piece.stretch.header_lines);
  // More of the header may be to come.
  if (position.offset == 0 && end <= header_size && piece.stretch.is_open) return;
  position = end == piece.end ? piece.at_end : position_at(end);
  position.header_size = header_size;
  position.line = piece.stretch.next_line;
}

}  // namespace tenon::connect
