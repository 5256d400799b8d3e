#include <fmt/format.h>

#include "base/codes.h"
#include "formats/fixed/field_printer.h"
#include "formats/lines/line_plan.h"
#include "formats/lines/lines.h"
#include "formats/text_writer.h"
#include "simd/short_text.h"

namespace tenon::formats::lines {
namespace {

/// Writes the records of one kind, without their line ends.
class KindPrinter {
 public:
  KindPrinter(const RecordKind& kind, const LinePlan& plan, const Options& options, fixed::Ruler& ruler)
      : kind_(kind), refuses_line_ends_(plan.has_line_ends() && !plan.starts) {
    for (const Capture& capture : kind.captures) {
      const auto& [name, type] = kind.type.fields()[capture.field];
      parts_.push_back({capture.field, kind.field ? kind.name + "." + name : name, ValuePrinter(type, options)});
    }
    if (kind.pattern && !kind.layout) literals_ = kind.pattern->literals;
    if (!kind.pattern && parts_.empty()) literals_ = {kind.prefix};
    literals_.resize(parts_.size() + 1);
    if (!kind.layout) return;
    fields_.emplace(*kind.layout, options, ruler, refuses_line_ends_);
    // A field that covers the prefix must supply it.
    const size_t room = kind.layout->members.empty() ? kind.layout->width : kind.layout->members.front().start;
    literals_ = {kind.prefix.substr(0, ruler.advance(kind.prefix, room))};
    lead_width_ = ruler.measure(literals_.front());
  }

  void bind(const Column& rows, Arena& arena) {
    column_ = kind_.field ? &rows.field(*kind_.field) : &rows;
    if (fields_) fields_->bind(*column_, arena);
    for (Part& part : parts_) {
      part.texts = &part.printer.to_text(column_->field(part.field), arena);
      part.null_text = arena.copy(part.printer.null_text().value_or(""));
    }
  }

  const RecordKind& kind() const { return kind_; }
  bool is_in(size_t row) const { return !kind_.field || !column_->is_null(row); }

  bool print(Buffer& out, size_t row, Fault& fault) const {
    const size_t start = out.size();
    append(out, literals_.front());
    if (fields_ ? !fields_->print_group(out, row, lead_width_, fault) : !print_parts(out, row, fault)) return false;
    const std::string_view record = out.view().substr(start);
    if (record.starts_with(kind_.prefix)) return true;
    fault = {.code = codes::unwritable_value,
             .message = fmt::format("{} does not start with {}", quote_value(record), quote_value(kind_.prefix)),
             .field = kind_.name};
    return false;
  }

 private:
  struct Part {
    size_t field;
    std::string path;
    ValuePrinter printer;
    const Column* texts = nullptr;
    std::string_view null_text;
  };

  static void append(Buffer& out, const std::string& text) {
    if (!text.empty()) out.append(text);
  }

  bool print_parts(Buffer& out, size_t row, Fault& fault) const {
    const auto is_line_end = [](simd::Chunk chunk) { return (chunk == '\n') | (chunk == '\r'); };
    for (size_t index = 0; index < parts_.size(); ++index) {
      const Part& part = parts_[index];
      const std::string_view text = part.texts->is_null(row) ? part.null_text : part.texts->texts()[row];
      char* at = out.reserve(text.size());
      if (simd::copy_and_test(at, text, is_line_end) && refuses_line_ends_) {
        fault = {0, codes::unwritable_value, fmt::format("{} holds a line end", quote_value(text)), part.path};
        return false;
      }
      out.keep(at + text.size());
      append(out, literals_[index + 1]);
    }
    return true;
  }

  const RecordKind& kind_;
  bool refuses_line_ends_;
  std::vector<std::string> literals_;  ///< Before each part, and after the last.
  std::vector<Part> parts_;
  std::optional<fixed::FieldPrinter> fields_;
  size_t lead_width_ = 0;
  const Column* column_ = nullptr;
};

class LinePrinter final : public RowPrinter {
 public:
  LinePrinter(std::shared_ptr<const LinePlan> plan, const Options& options)
      : plan_(std::move(plan)), ruler_(options), space_width_(ruler_.measure(" ")) {
    for (const RecordKind& kind : plan_->kinds) kinds_.emplace_back(kind, *plan_, options, ruler_);
  }

  void print(const Column& rows, Arena& arena, Buffer& out, size_t* ends, Faults& faults) override {
    for (KindPrinter& kind : kinds_) kind.bind(rows, arena);
    Fault fault;
    for (uint32_t row = 0; row < rows.size; ++row) {
      const size_t start = out.size();
      const KindPrinter* kind = kind_of(row, fault);
      if (!kind || !kind->print(out, row, fault) || !end_record(out, start, kind->kind(), fault)) {
        fault.row = row;
        faults.push_back(fault);
      }
      ends[row] = out.size();
    }
  }

 private:
  const KindPrinter* kind_of(size_t row, Fault& fault) const {
    const KindPrinter* found = nullptr;
    for (const KindPrinter& kind : kinds_) {
      if (!kind.is_in(row)) continue;
      if (found) {
        refuse(fault, codes::unwritable_value,
               fmt::format("the row is both `{}` and `{}`, but only one kind of record can be written",
                           found->kind().name, kind.kind().name));
        return nullptr;
      }
      found = &kind;
    }
    if (!found) refuse(fault, codes::unwritable_value, "the row is no kind of record: all of them are null");
    return found;
  }

  bool end_record(Buffer& out, size_t start, const RecordKind& kind, Fault& fault) {
    const std::string_view record = out.view().substr(start);
    if (!plan_->newline.empty() && !plan_->has_line_ends() && record.contains(plan_->newline))
      return refuse(fault, codes::unwritable_value,
                    fmt::format("{} holds the target's `newline:`", quote_value(record)));
    if (plan_->width) {
      const size_t width = kind.layout ? kind.layout->width : ruler_.measure(record);
      if (width > *plan_->width)
        return refuse(fault, codes::does_not_fit,
                      fmt::format("{} is wider than {}", quote_value(record), *plan_->width));
      fixed::append_spaces(out, (*plan_->width - width) / space_width_);
    }
    out.append(plan_->newline);
    return true;
  }

  static bool refuse(Fault& fault, Code code, std::string message) {
    fault = {.code = code, .message = std::move(message)};
    return false;
  }

  std::shared_ptr<const LinePlan> plan_;
  fixed::Ruler ruler_;
  size_t space_width_;
  std::vector<KindPrinter> kinds_;
};

}  // namespace

std::unique_ptr<Writer> open_writer(const Spec& spec, LinePlan plan, io::Output& output) {
  const auto shared = std::make_shared<const LinePlan>(std::move(plan));
  return make_text_writer(spec, output, {.may_reject_rows = !shared->has_kinds()},
                          [shared, options = spec.options] { return std::make_unique<LinePrinter>(shared, options); });
}

}  // namespace tenon::formats::lines
