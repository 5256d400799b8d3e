#include <fmt/format.h>

#include "base/codes.h"
#include "formats/xlsx/cell_printer.h"
#include "formats/xlsx/cell_range.h"
#include "formats/xlsx/written_parts.h"
#include "formats/xlsx/xlsx.h"

namespace tenon::formats::xlsx {
namespace {

/// Rows and cells carry no numbers, since a worker does not know where its block will stand.
class XlsxWriter final : public Writer {
 public:
  XlsxWriter(const Spec& spec, io::Output& output) : spec_(spec), zip_(output, spec.file) {
    for (const Field& field : spec.row.fields()) printers_.emplace_back(field.type, spec.options);
  }

  std::unique_ptr<BlockWriter> make_block_writer() override;

  /// Gives the count of rows that it did not leave out.
  int64_t print(const Column& rows, Buffer& out, Arena& arena, Faults& faults) const {
    std::vector<const Column*> columns;
    for (size_t field = 0; field < printers_.size(); ++field) columns.push_back(&rows.field(field));
    int64_t count = 0;
    for (uint32_t row = 0; row < rows.size; ++row) {
      const size_t start = out.size();
      out.append("<row>");
      size_t field = 0;
      while (field < columns.size() && printers_[field].print(out, *columns[field], row, arena)) ++field;
      if (field == columns.size()) {
        out.append("</row>");
        ++count;
        continue;
      }
      out.truncate(start);
      faults.push_back({row, codes::unwritable_value, "the text is longer than the 32,767 characters that a cell holds",
                        spec_.row.fields()[field].name});
    }
    return count;
  }

  void write(std::string_view xml, int64_t rows) {
    start();
    if ((row_count_ += rows) > most_rows) {
      Failure failure(codes::limit_exceeded, "there are more rows than the 1,048,576 that a sheet holds", spec_.file);
      failure.hint = "write several workbooks with `split:`, or write CSV";
      throw failure;
    }
    zip_.write(xml);
  }

  void finish() override {
    start();
    finish_workbook(zip_);
  }

 private:
  void start() {
    if (std::exchange(started_, true)) return;
    start_workbook(zip_, spec_);
    if (!spec_.options.flag("header").value_or(true)) return;
    Buffer header;
    header.append("<row>");
    for (const Field& field : spec_.row.fields())
      if (!append_text_cell(header, field.name, Style::Header))
        throw Failure(codes::limit_exceeded, fmt::format("the name {} is too long for a cell", quote_value(field.name)),
                      spec_.file);
    header.append("</row>");
    write(header.view(), 1);
  }

  Spec spec_;
  ZipWriter zip_;
  std::vector<CellPrinter> printers_;
  bool started_ = false;
  int64_t row_count_ = 0;
};

class XlsxBlockWriter final : public BlockWriter {
 public:
  explicit XlsxBlockWriter(XlsxWriter& writer) : writer_(writer) {}

  void encode(const Column& rows, Arena& arena, Faults& faults) override {
    xml_.clear();
    row_count_ = writer_.print(rows, xml_, arena, faults);
  }
  void write() override { writer_.write(xml_.view(), row_count_); }
  void discard() override {}

 private:
  XlsxWriter& writer_;
  Buffer xml_;
  int64_t row_count_ = 0;
};

std::unique_ptr<BlockWriter> XlsxWriter::make_block_writer() { return std::make_unique<XlsxBlockWriter>(*this); }

}  // namespace

std::unique_ptr<Writer> open_writer(const Spec& spec, io::Output& output) {
  return std::make_unique<XlsxWriter>(spec, output);
}

}  // namespace tenon::formats::xlsx
