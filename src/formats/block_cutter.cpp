#include "formats/block_cutter.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/codes.h"
#include "io/encoding.h"
#include "simd/scan.h"

namespace tenon::formats {
namespace {

constexpr int64_t default_max_record = int64_t{64} << 20;
/// Places within a block are held in 32 bits.
constexpr int64_t largest_max_record = int64_t{2} << 30;
/// Room for a record's line end, and for a look past it.
constexpr size_t lookahead = 2;

std::string describe_size(size_t bytes) {
  return bytes % (1 << 20) == 0 ? fmt::format("{} MiB", bytes >> 20) : fmt::format("{} bytes", bytes);
}

}  // namespace

std::unique_ptr<io::Input> decoded_input(const Spec& spec, std::unique_ptr<io::Input> input) {
  return io::decode_input(std::move(input), spec.options.text("encoding").value_or(""), spec.file);
}

size_t max_record_size(const Spec& spec) {
  return std::clamp<int64_t>(spec.options.number("max_record").value_or(default_max_record), 1, largest_max_record);
}

int64_t TextBlock::line_at(size_t offset) const {
  return first_line + static_cast<int64_t>(simd::count_line_ends(text().substr(0, offset)));
}

Failure not_utf8(const std::string& file, const TextBlock& block, size_t offset) {
  const auto byte = static_cast<uint8_t>(block.text()[offset]);
  Failure failure(codes::wrong_encoding, fmt::format("the file is not UTF-8: it has the byte 0x{:02X}", byte), file,
                  block.line_at(offset));
  failure.hint = R"(name its encoding, as in `encoding: "windows-1252"` or `encoding: "CP932"`)";
  if (block.first_line == 1 && block.text().starts_with("\x1F\x8B"))
    failure.hint = "it is packed with gzip: unpack it, or end its name in .gz";
  if (block.first_line == 1 && block.text().starts_with("PK\3\4"))
    failure.hint = "it is a zip archive, or a workbook that `xlsx(…)` reads";
  return failure;
}

BlockCutter::BlockCutter(const ReadSpec& spec, std::unique_ptr<io::Input> input)
    : input_(std::move(input)),
      file_(spec.file),
      max_record_(max_record_size(spec)),
      block_size_(std::clamp<size_t>(spec.block_size, 1, max_record_)),
      next_size_(block_size_),
      stretch_(spec.stretch) {}

void BlockCutter::enter_stretch() {
  stretch_->header_lines = line_ - 1;
  if (stretch_->first_line) line_ = stretch_->first_line;
  stretch_->next_line = line_;
}

bool BlockCutter::fetch(TextBlock& block, const FindCut& find_cut) {
  if (stretch_ && !stretch_->next_line) enter_stretch();
  const bool is_open = stretch_ && stretch_->is_open;
  Buffer& bytes = block.bytes;
  bytes.clear();
  bytes.append(ahead_.view());
  ahead_.clear();
  fill(bytes, next_size_, bytes.empty());
  Cut cut;
  for (;; grow(bytes)) {
    if (!bytes.empty()) cut = find_cut(bytes.view(), at_end_ && !is_open);
    if (cut.size > 0 || at_end_) break;
  }
  if (bytes.empty()) return false;
  if (cut.size == 0 && is_open) {
    stretch_->lines_left = std::ranges::count(bytes.view(), '\n');
    return false;
  }
  if (cut.size == 0) cut = {bytes.size()};
  if (bytes.size() >= next_size_) next_size_ = std::min(block_size_, cut.size + cut.size / 4 + block_size_ / 64);
  ahead_.append(bytes.view().substr(cut.size));
  bytes.truncate(cut.size);
  block.first_line = line_;
  block.last = at_end_ && ahead_.empty();
  line_ += cut.line_ends >= 0 ? cut.line_ends : static_cast<int64_t>(simd::count_line_ends(bytes.view()));
  if (stretch_) stretch_->next_line = line_;
  return true;
}

bool BlockCutter::read_ahead() {
  const size_t before = ahead_.size();
  if (!at_end_) grow(ahead_);
  while (ahead_.size() == before && !at_end_) grow(ahead_);
  return ahead_.size() > before;
}

void BlockCutter::skip(size_t bytes) {
  if (bytes == 0) return;
  line_ += static_cast<int64_t>(simd::count_line_ends(ahead().substr(0, bytes)));
  std::memmove(ahead_.data(), ahead_.data() + bytes, ahead_.size() - bytes);
  ahead_.truncate(ahead_.size() - bytes);
}

void BlockCutter::fill(Buffer& bytes, size_t target, bool must_grow) {
  // Each try scans all the text again, so the longer that is, the longer a pipe is given to bring more.
  const int patience = must_grow ? static_cast<int>(bytes.size() >> 18) : 0;
  try {
    for (; bytes.size() < target && !at_end_ && !failure_; must_grow = false) {
      if (!must_grow && !input_->ready(patience)) return;
      char* start = bytes.reserve(target - bytes.size());
      const size_t count = input_->read(start, target - bytes.size());
      bytes.keep(start + count);
      at_end_ = count == 0;
    }
  } catch (Failure& failure) {
    if (failure.code == codes::wrong_encoding)
      failure.line = line_ + static_cast<int64_t>(simd::count_line_ends(bytes.view()));
    failure_ = std::current_exception();
  }
}

void BlockCutter::grow(Buffer& bytes) {
  if (failure_) std::rethrow_exception(failure_);
  const size_t most = max_record_ + lookahead;
  if (bytes.size() >= most) {
    Failure failure(codes::limit_exceeded, fmt::format("a record is longer than {}", describe_size(max_record_)), file_,
                    line_);
    failure.hint = "if that is right, raise `max_record:`";
    throw failure;
  }
  const size_t doubled = std::max(2 * bytes.size(), block_size_);
  fill(bytes, doubled >= max_record_ ? most : doubled, true);
}

BlockCutter::Cut cut_at_line_end(std::string_view text, bool at_end) {
  if (at_end) return {text.size()};
  if (text.ends_with('\r')) text.remove_suffix(1);
  const auto last = std::find_if(text.rbegin(), text.rend(), [](char byte) { return byte == '\n' || byte == '\r'; });
  return {static_cast<size_t>(text.rend() - last)};
}

}  // namespace tenon::formats
