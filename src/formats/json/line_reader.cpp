#include "formats/few_records.h"
#include "formats/json/block_decoder.h"
#include "formats/text_records.h"
#include "simd/first_line.h"

namespace tenon::formats::json {
namespace {

/// A document on each line.
class LineReader final : public Reader {
 public:
  LineReader(const ReadSpec& spec, std::unique_ptr<io::Input> input)
      : spec_(spec), cutter_(spec, decoded_input(spec, std::move(input))), finder_(spec), few_(spec.row, '}') {}

  std::unique_ptr<BlockReader> make_block_reader() override;

  bool fetch(TextBlock& block) {
    const bool fetched = cutter_.fetch(
        block, [&](std::string_view text, bool at_end) { return few_.cut(text, at_end, cut_at_line_end); });
    if (each_path(spec_.options).empty()) return fetched;
    if (fetched) look_for_path(block.text());
    if (std::optional<Failure> failure = finder_.missing_path(); failure && !fetched && has_documents_) {
      failure->file = spec_.file;
      throw Failure(*failure);
    }
    return fetched;
  }

 private:
  /// Only until it turns up, which is mostly in the first line.
  void look_for_path(std::string_view text) {
    RowFinder::Found found;
    for (const char* at = text.begin(); at < text.end() && !finder_.has_found_path();) {
      const std::string_view line = simd::first_line({at, text.end()});
      finder_.restart();
      finder_.find(line, true, found);
      has_documents_ |= !found.failure;
      at = line.end() + 1;
    }
  }

  ReadSpec spec_;
  BlockCutter cutter_;
  RowFinder finder_;
  FewRecords few_;
  bool has_documents_ = false;
};

class LineBlock final : public BlockDecoder {
 public:
  LineBlock(const ReadSpec& spec, LineReader& reader) : BlockDecoder(spec, true), reader_(reader) {
    if (!each_path(spec.options).empty()) finder_.emplace(spec);
  }

  bool fetch() override { return reader_.fetch(block_); }

 private:
  void add_rows(std::string_view text, Decoded& decoded) override {
    if (decoded.failure) terminate(text = text.substr(0, text.find_last_of("\n\r") + 1));
    try {
      for (const char* at = text.begin(); at < text.end(); at += at[0] == '\r' && at[1] == '\n' ? 2 : 1) {
        const char* start = scanner().skip_space(at);
        const bool is_blank = start == text.end() || is_line_end(*start);
        decoded.skipped += is_blank;
        at = is_blank ? start : add_line(start, text.end());
      }
    } catch (const Failure&) {
      decoded.failure = std::current_exception();
    }
  }

  /// Gives the line's end.
  const char* add_line(const char* start, const char* end) {
    if (const char* after = finder_ ? scanner().skip_value(start, 0) : add_row(start, 0)) {
      const char* stop = scanner().skip_space(after);
      if (is_line_end(*stop) || stop == end) {
        if (finder_) add_rows_within({start, stop});
        return stop;
      }
      if (!finder_) drop_row();
      scanner().fail(stop, "the end of the line");
    }
    const Failure failure = syntax_failure(scanner(), end);
    if (scanner().too_deep()) throw located(failure, start);
    const char* stop = simd::first_line({start, end}).end();
    add_bad_row({start, stop}, failure.message);
    return stop;
  }

  void add_rows_within(std::string_view line) {
    finder_->restart();
    finder_->find(line, true, found_);
    if (found_.failure) throw located(*found_.failure, line.begin());
    add_pieces(found_.pieces, line.end());
  }

  LineReader& reader_;
  std::optional<RowFinder> finder_;
  RowFinder::Found found_;
};

std::unique_ptr<BlockReader> LineReader::make_block_reader() { return std::make_unique<LineBlock>(spec_, *this); }

}  // namespace

std::unique_ptr<Reader> open_line_reader(const ReadSpec& spec, std::unique_ptr<io::Input> input) {
  return std::make_unique<LineReader>(spec, std::move(input));
}

}  // namespace tenon::formats::json
