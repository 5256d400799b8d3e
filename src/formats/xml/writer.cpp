#include "formats/xml/writer.h"

#include <fmt/format.h>

#include "base/codes.h"
#include "formats/text_writer.h"
#include "formats/xml/ancestor_merger.h"
#include "formats/xml/element_printer.h"
#include "formats/xml/validator.h"
#include "io/encoding.h"

namespace tenon::formats::xml {
namespace {

void read_unmarked(Validator& validator, std::string_view pieces) {
  std::string text(pieces);
  std::erase(text, piece_mark);
  validator.read(text);
}

/// Finds what is wrong within the rows. What is wrong among them shows only in the whole document.
void validate_rows(const Schema& schema, const DocumentPlan& plan, std::span<const PrintedRow> rows, Faults& faults) {
  for (size_t count = 0; !rows.empty(); rows = rows.subspan(count)) {
    Validator validator(schema, plan.row_path);
    const auto shares_document = [&](const PrintedRow& row) {
      return plan.row_path.size() > 1 && row.head == rows[0].head && row.tail == rows[0].tail;
    };
    read_unmarked(validator, rows[0].head);
    for (count = 0; count < rows.size() && (count == 0 || shares_document(rows[count])); ++count)
      validator.read(rows[count].element);
    read_unmarked(validator, rows[0].tail);
    validator.finish();
    for (const Validator::Problem& problem : validator.problems()) {
      if (problem.row)
        faults.push_back({rows[*problem.row].row, codes::unwritable_value, problem.message, problem.field});
    }
  }
}

class XmlRowPrinter final : public RowPrinter {
 public:
  XmlRowPrinter(const DocumentPlan& plan, const Options& options, const Schema* schema)
      : plan_(plan), printer_(plan, options), schema_(schema) {}

  void print(const Column& rows, Arena&, Buffer& out, size_t* ends, Faults& faults) override {
    printer_.start_block(rows, out);
    for (uint32_t row = 0; row < rows.size; ends[row++] = out.size()) {
      if (auto fault = printer_.print(row)) faults.push_back(std::move(*fault));
    }
    if (schema_) validate_rows(*schema_, plan_, pieces_of(out.view(), {ends, rows.size}), faults);
  }

 private:
  std::vector<PrintedRow> pieces_of(std::string_view text, std::span<const size_t> ends) const {
    std::vector<PrintedRow> rows;
    size_t start = 0;
    for (uint32_t row = 0; row < ends.size(); start = ends[row++]) {
      if (ends[row] > start) rows.push_back(printer_.pieces_of(row, text.substr(start, ends[row] - start)));
    }
    return rows;
  }

  const DocumentPlan& plan_;
  ElementPrinter printer_;
  const Schema* schema_;
};

/// Fails the run where the document as a whole does not match the schema.
class ValidatedOutput final : public io::Output {
 public:
  ValidatedOutput(const Spec& spec, const Schema& schema, const DocumentPlan& plan, io::Output& output)
      : file_(spec.file), validator_(schema, plan.row_path), output_(output) {}

  void write(std::string_view bytes) override {
    validator_.read(bytes);
    check();
    output_.write(bytes);
  }

  void finish() override {
    validator_.finish();
    check();
  }

 private:
  void check() const {
    if (!validator_.problems().empty())
      throw Failure(codes::unwritable_value, validator_.problems().front().message, file_);
  }

  std::string file_;
  Validator validator_;
  io::Output& output_;
};

/// Where the row is the root element, there must be exactly one.
class RootCounter {
 public:
  RootCounter(std::string file, std::string root) : file_(std::move(file)), root_(std::move(root)) {}

  void add(size_t rows) {
    if ((rows_ += rows) > 1) fail("more than one row");
  }
  void finish() const {
    if (rows_ == 0) fail("no row");
  }

 private:
  [[noreturn]] void fail(std::string_view found) const {
    Failure failure(codes::unwritable_value,
                    fmt::format("the root element <{}> is the one row, but there is {}", root_, found), file_);
    failure.hint = fmt::format(R"(write `each: "{}/row"` for an element for each row, or `group all` first)", root_);
    throw failure;
  }

  std::string file_;
  std::string root_;
  size_t rows_ = 0;
};

class CountingBlockWriter final : public BlockWriter {
 public:
  CountingBlockWriter(std::unique_ptr<BlockWriter> writer, RootCounter& counter)
      : writer_(std::move(writer)), counter_(counter) {}

  void encode(const Column& rows, Arena& arena, Faults& faults) override {
    const size_t earlier = faults.size();
    writer_->encode(rows, arena, faults);
    rows_ = rows.size - (faults.size() - earlier);
  }
  void write() override {
    counter_.add(rows_);
    writer_->write();
  }
  void discard() override { writer_->discard(); }

 private:
  std::unique_ptr<BlockWriter> writer_;
  RootCounter& counter_;
  size_t rows_ = 0;
};

class XmlWriter final : public Writer {
 public:
  XmlWriter(const Spec& spec, io::Output& output) : options_(spec.options), plan_(plan_document(spec)) {
    if (!plan_.problems.empty()) throw Failure(codes::unwritable_value, plan_.problems.front().message, spec.file);
    const Schema* schema = options_.has("xsd") ? &Schema::load(*options_.text("xsd")) : nullptr;
    const size_t ancestors = plan_.row_path.size() - 1;
    io::Output* next = &output;
    if (ancestors == 0) roots_.emplace(spec.file, plan_.root.name.qualified());
    if (ancestors > 0 && schema) next = &validated_.emplace(spec, *schema, plan_, *next);
    if (plan_.has_values_above) next = &merger_.emplace(spec, ancestors, *next);
    text_ = make_text_writer(spec, *next, layout(),
                             [this, schema] { return std::make_unique<XmlRowPrinter>(plan_, options_, schema); });
  }

  std::unique_ptr<BlockWriter> make_block_writer() override {
    std::unique_ptr<BlockWriter> writer = text_->make_block_writer();
    return roots_ ? std::make_unique<CountingBlockWriter>(std::move(writer), *roots_) : std::move(writer);
  }

  void finish() override {
    if (roots_) roots_->finish();
    if (merger_) merger_->finish();
    text_->finish();
    if (validated_) validated_->finish();
  }

 private:
  TextLayout layout() const {
    const ElementPrinter printer(plan_, options_);
    const std::string encoding = options_.text("encoding").value_or("");
    const std::string declaration =
        fmt::format(R"(<?xml version="1.0" encoding="{}"?>)", io::is_utf8(encoding) ? "UTF-8" : encoding);
    const std::string tail = printer.tail() + "\n";
    const std::string empty_tail = tail.substr(std::min(tail.find('<'), tail.size() - 1));
    if (plan_.has_values_above) return {.head = declaration, .tail = "\n", .empty_tail = printer.head() + empty_tail};
    return {.head = declaration + printer.head(), .tail = tail, .empty_tail = empty_tail};
  }

  Options options_;
  DocumentPlan plan_;
  std::optional<RootCounter> roots_;
  std::optional<ValidatedOutput> validated_;
  std::optional<AncestorMerger> merger_;
  std::unique_ptr<Writer> text_;
};

}  // namespace

std::unique_ptr<Writer> open_writer(const Spec& spec, io::Output& output) {
  return std::make_unique<XmlWriter>(spec, output);
}

}  // namespace tenon::formats::xml
