#include <fmt/format.h>

#include "base/codes.h"
#include "formats/fixed/field_cutter.h"
#include "formats/lines/lines.h"
#include "formats/lines/splitter.h"
#include "formats/text_records.h"
#include "simd/scan.h"

namespace tenon::formats::lines {
namespace {

/// Recognises the records of one kind, and gives their fields to the builder.
class KindReader {
 public:
  KindReader(const RecordKind& kind, ShapeBuilder& builder, fixed::Ruler& ruler)
      : kind_(kind), cells_(kind.field ? builder.root().fields()[*kind.field] : builder.root()) {
    if (kind.pattern) holes_.resize(kind.pattern->holes.size());
    if (kind.regex) matcher_.emplace(*kind.regex);
    if (kind.layout) cutter_.emplace(*kind.layout, cells_, builder, ruler);
  }

  bool matches(std::string_view record) {
    if (!kind_.prefix.empty() && !record.starts_with(kind_.prefix)) return false;
    return matcher_ ? matcher_->find(record) : !kind_.pattern || kind_.pattern->match(record, holes_.data());
  }

  /// After `matches`.
  void fill(std::string_view record, bool is_ascii, Slot row) {
    cells_.open_record(row);
    if (cutter_) return cutter_->cut(record, is_ascii, row);
    for (const auto [part, field] : kind_.captures) {
      Cells& cells = cells_.fields()[field];
      if (part == whole_line)
        cells.set_text(row, record);
      else if (!matcher_)
        cells.set_text(row, holes_[part]);
      else if (matcher_->has_group(part))
        cells.set_text(row, matcher_->group(part));
    }
  }

 private:
  const RecordKind& kind_;
  Cells& cells_;
  std::optional<Matcher> matcher_;
  std::vector<std::string_view> holes_;
  std::optional<fixed::FieldCutter> cutter_;
};

std::string_view with_plain_line_ends(std::string_view record, Arena& arena) {
  if (!record.contains('\r')) return record;
  char* out = arena.reserve(record.size());
  for (size_t at = 0; at < record.size(); at = record[at] == '\r' ? after_line_end(record, at) : at + 1)
    *out++ = record[at] == '\r' ? '\n' : record[at];
  return arena.keep(out);
}

struct LineReader final : Reader {
  LineReader(const ReadSpec& read, LinePlan compiled, std::unique_ptr<io::Input> input)
      : spec(read), plan(std::move(compiled)), cutter(spec, decoded_input(spec, std::move(input))) {}

  std::unique_ptr<BlockReader> make_block_reader() override;

  ReadSpec spec;
  LinePlan plan;
  BlockCutter cutter;
};

class LineBlockReader final : public BlockReader {
 public:
  explicit LineBlockReader(LineReader& reader)
      : spec_(reader.spec),
        plan_(reader.plan),
        cutter_(reader.cutter),
        unmatched_(spec_.options.text("unmatched").value_or("reject")),
        skips_blanks_(plan_.layout_width() > 0 && (plan_.has_kinds() || plan_.values_in_a_row() > 1)),
        ruler_(spec_.options),
        splitter_(plan_, ruler_),
        builder_(spec_, {.dialect = {}, .has_ancestors = false}) {
    for (const RecordKind& kind : plan_.kinds) kinds_.emplace_back(kind, builder_, ruler_);
  }

  bool fetch() override {
    return cutter_.fetch(block_, [this](std::string_view text, bool at_end) { return splitter_.cut(text, at_end); });
  }

  Decoded decode(Arena& arena) override {
    const std::string_view text = block_.text();
    const size_t ascii = simd::ascii_prefix(text);
    const size_t valid = ascii + simd::valid_utf8_prefix(text.substr(ascii));
    splitter_.split(text, valid, records_);
    refuse_missing_line_ends();
    builder_.clear();
    row_records_.clear();
    warnings_.clear();
    counter_.emplace(block_);
    for (uint32_t index = 0; index < records_.size(); ++index)
      if (read_record(index, ascii == text.size(), arena)) row_records_.push_back(index);
    Decoded decoded = builder_.finish(arena);
    decoded.skipped = records_.size() - row_records_.size();
    decoded.warnings = std::move(warnings_);
    if (valid < text.size()) {
      Failure failure = not_utf8(spec_.file, block_, valid);
      if (!plan_.has_line_ends()) failure.line = line_of(records_.size());
      decoded.failure = std::make_exception_ptr(failure);
    }
    return decoded;
  }

  Origins origins(Arena& arena) override {
    auto* lines = arena.allocate<int64_t>(row_records_.size());
    auto* records = arena.allocate<std::string_view>(row_records_.size());
    counter_.emplace(block_);
    for (size_t row = 0; row < row_records_.size(); ++row) {
      records[row] = records_[row_records_[row]];
      lines[row] = line_of(row_records_[row]);
    }
    return {spec_.file, lines, records};
  }

 private:
  /// False if it gives no row.
  bool read_record(uint32_t index, bool is_ascii, Arena& arena) {
    const std::string_view record = plan_.starts ? with_plain_line_ends(records_[index], arena) : records_[index];
    if (skips_blanks_ && (record.empty() || static_cast<uint8_t>(record[0]) <= ' ') && is_blank(record)) return false;
    if (plan_.width && !has_right_width(record, is_ascii)) return read_wrong_width(record);
    for (KindReader& kind : kinds_) {
      if (!kind.matches(record)) continue;
      kind.fill(record, is_ascii, add_row());
      return true;
    }
    return read_unmatched(index);
  }

  Slot add_row() {
    const Slot row = builder_.add_row();
    builder_.root().open_record(row);
    return row;
  }

  /// A line may lack its last spaces, or have more.
  bool has_right_width(std::string_view record, bool is_ascii) {
    const size_t width = is_ascii && ruler_.ascii_is_narrow() ? record.size() : ruler_.measure(record);
    if (width == *plan_.width) return true;
    return !plan_.newline.empty() &&
           (width < *plan_.width || is_blank(record.substr(ruler_.advance(record, *plan_.width))));
  }

  bool read_wrong_width(std::string_view record) {
    if (is_blank(record)) return false;
    add_row();
    builder_.reject_row(codes::malformed_record,
                        fmt::format("the record is {} wide, but should be {}", ruler_.measure(record), *plan_.width));
    return true;
  }

  bool read_unmatched(uint32_t index) {
    const std::string_view record = records_[index];
    if (unmatched_ == "ignore" || is_blank(record)) return false;
    const std::string message = fmt::format("{} {}", quote_value(record),
                                            plan_.has_kinds()           ? "matches no kind of record"
                                            : plan_.kinds.front().regex ? "does not match the regex"
                                                                        : "does not match the pattern");
    if (unmatched_ == "warn") {
      warnings_.push_back(fmt::format("{}:{}: {}", spec_.file, line_of(index), message));
      return false;
    }
    add_row();
    builder_.reject_row(codes::unmatched_line, message + R"(; `unmatched: "ignore"` passes over such lines)");
    return true;
  }

  /// Read as one line, a file of records with no line ends would lose all but its first.
  void refuse_missing_line_ends() {
    const size_t width = plan_.layout_width();
    if (width == 0 || plan_.width || block_.first_line != 1 || records_.size() != 1) return;
    const std::string_view record = records_.front();
    if (record.size() != block_.text().size() || ruler_.measure(record) < 2 * width) return;
    Failure failure(codes::malformed_file, "the file has no line end, and is long enough for several records",
                    spec_.file, 1);
    failure.hint = R"(give the `width:` of a record, and `newline: ""` if nothing stands between records)";
    throw failure;
  }

  /// Where records are not lines, it is the record's number. The records are asked for in order.
  int64_t line_of(size_t index) {
    return plan_.has_line_ends() ? counter_->line_at(records_[index].data()) : block_.first_line + int64_t(index);
  }

  const ReadSpec& spec_;
  const LinePlan& plan_;
  BlockCutter& cutter_;
  std::string unmatched_;
  bool skips_blanks_;
  fixed::Ruler ruler_;
  Splitter splitter_;
  ShapeBuilder builder_;
  std::vector<KindReader> kinds_;
  TextBlock block_;
  std::vector<std::string_view> records_;
  std::vector<uint32_t> row_records_;
  std::vector<std::string> warnings_;
  std::optional<LineCounter> counter_;
};

std::unique_ptr<BlockReader> LineReader::make_block_reader() { return std::make_unique<LineBlockReader>(*this); }

}  // namespace

std::unique_ptr<Reader> open_reader(const ReadSpec& spec, LinePlan plan, std::unique_ptr<io::Input> input) {
  return std::make_unique<LineReader>(spec, std::move(plan), std::move(input));
}

}  // namespace tenon::formats::lines
