#include "formats/text_writer.h"

#include <algorithm>

#include "base/codes.h"
#include "io/encoding.h"

namespace tenon::formats {
namespace {

class TextWriter final : public Writer {
 public:
  TextWriter(const Spec& spec, io::Output& output, TextLayout layout, MakePrinter make_printer)
      : output_(output),
        file_(spec.file),
        encoding_(spec.options.text("encoding").value_or("")),
        layout_(std::move(layout)),
        make_printer_(std::move(make_printer)),
        has_rows_(spec.continues) {
    if (layout_.byte_order_mark || io::needs_byte_order_mark(encoding_)) layout_.head.insert(0, io::utf8_mark);
    if (!layout_.empty_tail) layout_.empty_tail = layout_.tail;
    for (std::string* text : {&layout_.head, &layout_.separator, &layout_.tail, &*layout_.empty_tail}) encode(*text);
  }

  std::unique_ptr<BlockWriter> make_block_writer() override;

  void finish() override {
    const std::string rest = has_rows_ ? layout_.tail : layout_.head + *layout_.empty_tail;
    if (!rest.empty()) output_.write(rest);
  }

  bool may_reject_rows() const override { return layout_.may_reject_rows; }

  void write_rows(std::string_view bytes) {
    if (bytes.empty()) return;
    if (!std::exchange(has_rows_, true)) {
      if (!layout_.head.empty()) output_.write(layout_.head);
      bytes.remove_prefix(layout_.separator.size());
    }
    output_.write(bytes);
  }

 private:
  void encode(std::string& text) const {
    if (text.empty() || io::is_utf8(encoding_)) return;
    Buffer encoded;
    const size_t done = io::Transcoder(encoding_, io::Transcoder::Way::Encode).convert(text, encoded);
    if (done < text.size())
      throw Failure(codes::wrong_encoding, io::describe_unwritable(text.substr(done), encoding_), file_);
    text = encoded.view();
  }

  io::Output& output_;
  std::string file_;
  std::string encoding_;
  TextLayout layout_;
  MakePrinter make_printer_;
  bool has_rows_;
};

class TextBlockWriter final : public BlockWriter {
 public:
  TextBlockWriter(TextWriter& writer, std::unique_ptr<RowPrinter> printer, std::string encoding)
      : writer_(writer), printer_(std::move(printer)), encoding_(std::move(encoding)) {
    if (!io::is_utf8(encoding_)) encoder_.emplace(encoding_, io::Transcoder::Way::Encode);
  }

  void encode(const Column& rows, Arena& arena, Faults& faults) override {
    bytes_.clear();
    if (rows.size == 0) return;
    const std::span ends(arena.allocate<size_t>(rows.size), rows.size);
    const size_t earlier_faults = faults.size();
    printer_->print(rows, arena, bytes_, ends.data(), faults);
    if (faults.size() > earlier_faults) remove_rows(std::span(faults).subspan(earlier_faults), ends, arena);
    if (encoder_) transcode(ends, faults);
  }

  void write() override { writer_.write_rows(bytes_.view()); }
  void discard() override { bytes_.clear(); }

 private:
  void remove_rows(std::span<const Fault> faults, std::span<size_t> ends, Arena& arena) {
    auto* bad = arena.zeros<uint8_t>(ends.size());
    for (const Fault& fault : faults) bad[fault.row] = 1;
    size_t start = 0;
    size_t kept = 0;
    for (size_t row = 0; row < ends.size(); ++row) {
      const size_t size = bad[row] ? 0 : ends[row] - start;
      if (size > 0) std::memmove(bytes_.data() + kept, bytes_.data() + start, size);
      start = std::exchange(ends[row], kept += size);
    }
    bytes_.truncate(kept);
  }

  void transcode(std::span<const size_t> ends, Faults& faults) {
    encoded_.clear();
    if (encoder_->convert(bytes_.view(), encoded_) < bytes_.size()) transcode_each_row(ends, faults);
    bytes_.swap(encoded_);
  }

  void transcode_each_row(std::span<const size_t> ends, Faults& faults) {
    encoded_.clear();
    size_t start = 0;
    for (uint32_t row = 0; row < ends.size(); start = ends[row++]) {
      const std::string_view text = bytes_.view().substr(start, ends[row] - start);
      const size_t before = encoded_.size();
      const size_t done = encoder_->convert(text, encoded_);
      if (done == text.size()) continue;
      encoded_.truncate(before);
      faults.push_back({row, codes::unwritable_value, io::describe_unwritable(text.substr(done), encoding_)});
    }
  }

  TextWriter& writer_;
  std::unique_ptr<RowPrinter> printer_;
  std::string encoding_;
  std::optional<io::Transcoder> encoder_;
  Buffer bytes_;
  Buffer encoded_;
};

std::unique_ptr<BlockWriter> TextWriter::make_block_writer() {
  return std::make_unique<TextBlockWriter>(*this, make_printer_(), layout_.printer_encodes ? "" : encoding_);
}

}  // namespace

std::unique_ptr<Writer> make_text_writer(const Spec& spec, io::Output& output, TextLayout layout,
                                         MakePrinter make_printer) {
  return std::make_unique<TextWriter>(spec, output, std::move(layout), std::move(make_printer));
}

}  // namespace tenon::formats
