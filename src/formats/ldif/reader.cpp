#include "formats/ldif/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "base/codes.h"
#include "formats/few_records.h"
#include "formats/ldif/attribute_values.h"
#include "formats/ldif/record.h"
#include "formats/record_origins.h"
#include "formats/shape_builder.h"
#include "simd/scan.h"
#include "values/utf8.h"

namespace tenon::formats::ldif {
namespace {

class LdifBlock final : public BlockReader {
 public:
  LdifBlock(const ReadSpec& spec, BlockCutter& cutter)
      : cutter_(cutter), few_(spec.row, ':'), builder_(spec, {.has_ancestors = false}) {
    for (Cells& field : builder_.root().fields()) {
      if (field.name() == modifications_field && field.type().is(Kind::List) && field.type().item().is(Kind::Record))
        modifications_ = &field;
      else
        attributes_[lower_case(field.name())] = &field;
    }
  }

  bool fetch() override {
    return cutter_.fetch(block_,
                         [&](std::string_view text, bool at_end) { return few_.cut(text, at_end, cut_at_empty_line); });
  }

  Decoded decode(Arena& arena) override {
    arena_ = &arena;
    builder_.clear();
    records_.clear();
    std::exception_ptr failure;
    try {
      RecordParser parser(cutter_.file(), block_, arena);
      while (const Record* record = parser.next()) add_row(*record);
    } catch (const Failure&) {
      failure = std::current_exception();
    }
    Decoded decoded = builder_.finish(arena);
    decoded.failure = failure;
    return decoded;
  }

  Origins origins(Arena& arena) override {
    for (std::string_view& record : records_) record = record.substr(0, simd::valid_utf8_prefix(record));
    return locate_records(cutter_.file(), block_, records_, arena);
  }

 private:
  void add_row(const Record& record) {
    const Slot row = builder_.add_row();
    records_.push_back(record.text);
    if (!record.problem.empty()) return builder_.reject_row(codes::malformed_record, record.problem);
    if (record.change > Change::Add && !attribute("changetype")) {
      return builder_.reject_row(codes::malformed_record, "this is a change, not an entry: declare `changetype: text`");
    }
    builder_.root().open_record(row);
    for (const Line& line : record.lines) {
      if (Cells* cells = attribute(line.name)) add_value(builder_, *cells, row, line, *arena_);
    }
    if (modifications_ && record.change == Change::Modify) modifications_->open_list(row);
    for (const Modification& part : record.modifications) {
      const std::span values(record.values.data() + part.first_value, record.values.data() + part.end_value);
      if (modifications_)
        add_modification(modifications_->add_item(row), part.head, values);
      else
        replace_attribute(row, part.head, values);
    }
  }

  Cells* attribute(std::string_view name) {
    name_.resize(name.size());
    std::ranges::transform(name, name_.begin(), ascii_lower);
    const auto found = attributes_.find(name_);
    return found == attributes_.end() ? nullptr : found->second;
  }

  void add_modification(Slot slot, const Line& head, std::span<const Line> values) {
    modifications_->item().open_record(slot);
    for (Cells& field : modifications_->item().fields()) {
      if (field.name() == operation_field) field.set_text(slot, head.name);
      if (field.name() == attribute_field) field.set_text(slot, head.value);
      if (field.name() != values_field) continue;
      field.open_list(slot);
      for (const Line& line : values) add_value(builder_, field, slot, line, *arena_);
    }
  }

  /// A field can hold only an attribute's whole new value.
  void replace_attribute(Slot row, const Line& head, std::span<const Line> values) {
    Cells* cells = attribute(head.value);
    if (!cells) return;
    const bool is_list = cells->type().is(Kind::List);
    if (head.name != "replace" || cells->is_given(row) || (values.empty() && !is_list)) {
      return builder_.reject_row(codes::malformed_record,
                                 fmt::format("`{}: {}` does not give the whole new value: declare `modifications: [{{ "
                                             "operation: text, attribute: text, values: [text] }}]`",
                                             head.name, head.value),
                                 cells);
    }
    if (is_list) cells->open_list(row);
    for (const Line& line : values) add_value(builder_, *cells, row, line, *arena_);
  }

  BlockCutter& cutter_;
  FewRecords few_;
  TextBlock block_;
  ShapeBuilder builder_;
  std::unordered_map<std::string, Cells*> attributes_;
  Cells* modifications_ = nullptr;
  Arena* arena_ = nullptr;
  std::string name_;
  std::vector<std::string_view> records_;
};

class LdifReader final : public Reader {
 public:
  LdifReader(const ReadSpec& spec, std::unique_ptr<io::Input> input)
      : spec_(spec), cutter_(spec, decoded_input(spec, std::move(input))) {}

  std::unique_ptr<BlockReader> make_block_reader() override { return std::make_unique<LdifBlock>(spec_, cutter_); }

 private:
  ReadSpec spec_;
  BlockCutter cutter_;
};

}  // namespace

std::unique_ptr<Reader> open_reader(const ReadSpec& spec, std::unique_ptr<io::Input> input) {
  return std::make_unique<LdifReader>(spec, std::move(input));
}

}  // namespace tenon::formats::ldif
