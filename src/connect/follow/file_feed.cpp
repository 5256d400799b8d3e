#include "connect/follow/file_feed.h"

#include <vector>

#include "connect/files/sequence_reader.h"
#include "connect/follow/file_tracker.h"

namespace tenon::connect {
namespace {

/// Gives the format each new piece of a file as a small file of its own, so that formats know nothing of following.
class FileFeed final : public Feed {
 public:
  FileFeed(const formats::Format& format, formats::ReadSpec spec, std::string_view position, Context& context)
      : format_(format),
        spec_(std::move(spec)),
        tracker_(spec_.file, position,
                 [&context](const std::string& message) {
                   if (context.warn) context.warn(message);
                 }),
        sequence_(read_in_sequence(format, spec_, [this](formats::ReadSpec& piece) { return open_next(piece); })) {}

  std::unique_ptr<formats::BlockReader> make_block_reader() override { return sequence_->make_block_reader(); }

  bool begin_round(size_t bytes) override {
    if (!tracker_.look()) return false;
    const std::string encoding = spec_.options.text("encoding").value_or("");
    for (FollowedFile& file : tracker_.files()) {
      if (!file.is_open()) continue;
      std::optional<FollowedFile::Piece> piece = file.next_piece(bytes, encoding, spec_.options.has("starts"));
      if (piece && awaits_header(*piece)) piece.reset();
      // What a rotated file still holds comes before the next file.
      const bool goes_first = !file.is_live && file.unread() > 0;
      if (piece) bytes -= std::min<uint64_t>(bytes, piece->end - file.position.offset);
      if (piece) pieces_.push_back(std::move(*piece));
      if (goes_first || bytes < smallest_piece) break;
    }
    return !pieces_.empty();
  }

  void end_round() override {
    for (const FollowedFile::Piece& piece : pieces_) piece.file->advance(piece);
    pieces_.clear();
    opened_ = 0;
  }

  int descriptor() const override { return tracker_.descriptor(); }
  std::string position() const override { return tracker_.save(); }

  uint64_t lag() const override {
    uint64_t bytes = 0;
    for (const FollowedFile& file : tracker_.files()) bytes += file.unread();
    return bytes;
  }

 private:
  static constexpr size_t smallest_piece = size_t{16} << 10;

  /// A new file may so far hold only a title. Once it is quiet, reading it gives the error.
  bool awaits_header(const FollowedFile::Piece& piece) const {
    if (piece.file->position.offset > 0 || piece.file->is_quiet()) return false;
    try {
      format_.open_reader(spec_, piece.file->read(piece));
      return false;
    } catch (const Failure&) {
      return true;
    }
  }

  std::unique_ptr<io::Input> open_next(formats::ReadSpec& spec) {
    if (opened_ == pieces_.size()) return nullptr;
    FollowedFile::Piece& piece = pieces_[opened_++];
    spec.file = piece.file->name;
    spec.stretch = &piece.stretch;
    return piece.file->read(piece);
  }

  const formats::Format& format_;
  formats::ReadSpec spec_;
  FileTracker tracker_;
  std::vector<FollowedFile::Piece> pieces_;
  size_t opened_ = 0;
  std::unique_ptr<formats::Reader> sequence_;
};

}  // namespace

std::unique_ptr<Feed> follow_files(const formats::Format& format, formats::ReadSpec spec, std::string_view position,
                                   Context& context) {
  return std::make_unique<FileFeed>(format, std::move(spec), position, context);
}

}  // namespace tenon::connect
