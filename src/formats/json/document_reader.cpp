#include "base/codes.h"
#include "formats/few_records.h"
#include "formats/json/block_decoder.h"

namespace tenon::formats::json {
namespace {

/// One document, cut into blocks between its rows.
class DocumentReader final : public Reader {
 public:
  DocumentReader(const ReadSpec& spec, std::unique_ptr<io::Input> input)
      : spec_(spec), cutter_(spec, decoded_input(spec, std::move(input))), finder_(spec), few_(spec.row, '}') {}

  std::unique_ptr<BlockReader> make_block_reader() override;

  bool fetch(TextBlock& block, RowFinder::Found& found) {
    if (is_done_) return false;
    const auto find_cut = [&](std::string_view text, bool at_end) {
      const size_t size = finder_.find(text, at_end, found);
      is_done_ = at_end || found.failure;
      if (at_end && !found.failure) found = {std::move(found.pieces), finder_.missing_path()};
      return BlockCutter::Cut{size};
    };
    if (!cutter_.fetch(block, [&](std::string_view text, bool at_end) { return few_.cut(text, at_end, find_cut); })) {
      block.bytes.clear();
      block.first_line = cutter_.line();
      block.bytes.reserve(1);
      find_cut(block.text(), true);
    }
    return true;
  }

 private:
  ReadSpec spec_;
  BlockCutter cutter_;
  RowFinder finder_;
  FewRecords few_;
  bool is_done_ = false;
};

class DocumentBlock final : public BlockDecoder {
 public:
  DocumentBlock(const ReadSpec& spec, DocumentReader& reader)
      : BlockDecoder(spec, false), reader_(reader), has_each_(spec.options.has("each")) {}

  bool fetch() override { return reader_.fetch(block_, found_); }

 private:
  void add_rows(std::string_view text, Decoded& decoded) override {
    const auto fail = [&](const Failure& failure, const char* at) {
      decoded.failure = std::make_exception_ptr(located(failure, at));
    };
    if (!add_pieces(found_.pieces, text.end())) {
      if (!decoded.failure || scanner().problem_at() < text.end()) {
        fail(syntax_failure(scanner(), text.end()), scanner().problem_at());
      }
    } else if (found_.failure && (!decoded.failure || (found_.failure_at && found_.failure_at < text.end()))) {
      fail(*found_.failure, found_.failure_at);
    } else if (!has_each_ && !found_.pieces.empty() && found_.pieces[0].depth == 0 && row_has_no_field()) {
      drop_row();
      Failure failure(codes::not_in_file, "the document is not an array, and has none of the declared fields");
      failure.hint = R"(name the array that holds the rows, as in `each: "data/items"`; `tenon infer` finds it)";
      fail(failure, nullptr);
    }
  }

  DocumentReader& reader_;
  bool has_each_;
  RowFinder::Found found_;
};

std::unique_ptr<BlockReader> DocumentReader::make_block_reader() {
  return std::make_unique<DocumentBlock>(spec_, *this);
}

}  // namespace

std::unique_ptr<Reader> open_document_reader(const ReadSpec& spec, std::unique_ptr<io::Input> input) {
  return std::make_unique<DocumentReader>(spec, std::move(input));
}

}  // namespace tenon::formats::json
