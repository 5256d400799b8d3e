#include "formats/json/writer.h"

#include <atomic>
#include <set>

#include "base/codes.h"
#include "formats/json/row_finder.h"
#include "formats/text_writer.h"
#include "values/json_printer.h"
#include "values/json_text.h"

namespace tenon::formats::json {
namespace {

class Printer final : public RowPrinter {
 public:
  explicit Printer(JsonPrinter printer) : printer_(std::move(printer)) {}

  void print(const Column& rows, Arena& /*arena*/, Buffer& out, size_t* ends, Faults& faults) override {
    printer_.print(rows, out, ends, faults);
  }

 private:
  JsonPrinter printer_;
};

/// Lets exactly one row through.
class OnlyRowWriter final : public Writer {
 public:
  OnlyRowWriter(std::unique_ptr<Writer> writer, std::string file)
      : writer_(std::move(writer)), file_(std::move(file)) {}

  std::unique_ptr<BlockWriter> make_block_writer() override { return std::make_unique<Block>(*this); }
  void finish() override {
    if (rows_ == 0) refuse("none");
    writer_->finish();
  }

 private:
  class Block final : public BlockWriter {
   public:
    explicit Block(OnlyRowWriter& owner) : owner_(owner), block_(owner.writer_->make_block_writer()) {}

    void encode(const Column& rows, Arena& arena, Faults& faults) override {
      const size_t earlier = faults.size();
      block_->encode(rows, arena, faults);
      std::set<uint32_t> bad;
      for (const Fault& fault : std::span(faults).subspan(earlier)) bad.insert(fault.row);
      rows_ = rows.size - bad.size();
    }
    void write() override {
      if ((owner_.rows_ += rows_) > 1) owner_.refuse("several");
      block_->write();
    }
    void discard() override { block_->discard(); }

   private:
    OnlyRowWriter& owner_;
    std::unique_ptr<BlockWriter> block_;
    size_t rows_ = 0;
  };

  [[noreturn]] void refuse(const std::string& count) const {
    Failure failure(codes::cannot_write, R"(`each: ""` writes exactly one row, but the flow gives )" + count, file_);
    failure.hint = "leave out `each:` to write an array, or gather the rows with `group all`";
    throw failure;
  }

  std::unique_ptr<Writer> writer_;
  std::string file_;
  size_t rows_ = 0;
};

JsonStyle style_of(const Options& options) {
  JsonStyle style{.omit_nulls = options.texts("nulls") == TextList{"omit"},
                  .indent = static_cast<int>(options.number("indent").value_or(0))};
  for (const auto& [name, setting] : options.all()) {
    if (name != "nulls" || !style.omit_nulls) style.spelling.set(name, setting);
  }
  return style;
}

std::unique_ptr<Writer> open_writer(const Spec& spec, io::Output& output, TextLayout layout, const JsonStyle& style) {
  return make_text_writer(spec, output, std::move(layout),
                          [printer = JsonPrinter(spec.row, style)] { return std::make_unique<Printer>(printer); });
}

}  // namespace

std::unique_ptr<Writer> open_line_writer(const Spec& spec, io::Output& output) {
  JsonStyle style = style_of(spec.options);
  style.after_row = "\n";
  return open_writer(spec, output, {}, style);
}

std::unique_ptr<Writer> open_document_writer(const Spec& spec, io::Output& output) {
  if (spec.options.text("each") == "")
    return std::make_unique<OnlyRowWriter>(open_line_writer(spec, output), spec.file);
  JsonStyle style = style_of(spec.options);
  const auto new_line = [&] {
    return style.indent ? "\n" + std::string(static_cast<size_t>(style.depth) * style.indent, ' ') : "";
  };
  TextLayout layout{.separator = ",", .empty_tail = "\n"};
  for (const std::string& key : each_path(spec.options)) {
    layout.empty_tail->insert(0, new_line() + "}");
    ++style.depth;
    layout.head += "{" + new_line() + quote_json(key) + (style.indent ? ": " : ":");
  }
  layout.head += '[';
  layout.tail = new_line() + layout.empty_tail->insert(0, "]");
  ++style.depth;
  style.before_row = layout.separator + new_line();
  return open_writer(spec, output, std::move(layout), style);
}

}  // namespace tenon::formats::json
