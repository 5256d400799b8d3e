#include "formats/json/writer.h"

#include "base/codes.h"
#include "formats/json/row_count.h"
#include "formats/json/row_finder.h"
#include "formats/json/schema/target_schema.h"
#include "formats/json/schema/validator.h"
#include "formats/text_writer.h"
#include "values/json_printer.h"
#include "values/json_text.h"

namespace tenon::formats::json {
namespace {

class Printer final : public RowPrinter {
 public:
  Printer(JsonPrinter printer, size_t separator_size, std::shared_ptr<const TargetSchema> schema)
      : printer_(std::move(printer)), separator_size_(separator_size), schema_(std::move(schema)) {}

  void print(const Column& rows, Arena& arena, Buffer& out, size_t* ends, Faults& faults) override {
    const size_t earlier = faults.size();
    printer_.print(rows, out, ends, faults);
    if (!schema_) return;
    std::vector<bool> is_bad(rows.size);
    for (const Fault& fault : std::span(faults).subspan(earlier)) is_bad[fault.row] = true;
    *out.reserve(1) = '\0';
    for (uint32_t row = 0; row < rows.size; ++row) {
      const size_t begin = (row > 0 ? ends[row - 1] : 0) + separator_size_;
      const Arena::Mark mark = arena.mark();
      if (!is_bad[row]) check(parse_tree(out.view().substr(begin, ends[row] - begin), arena), row, faults);
      arena.rewind(mark);
    }
  }

 private:
  void check(const Node& value, uint32_t row, Faults& faults) {
    for (const Schema* schema : schema_->row_schemas()) {
      if (Validator::Result violation = validator_.check(*schema, value)) {
        return faults.push_back(
            {row, codes::unwritable_value, std::move(violation->message), std::move(violation->field)});
      }
    }
  }

  JsonPrinter printer_;
  size_t separator_size_;
  std::shared_ptr<const TargetSchema> schema_;
  Validator validator_;
};

JsonStyle style_of(const Options& options) {
  JsonStyle style{.omit_nulls = options.texts("nulls") == TextList{"omit"},
                  .indent = static_cast<int>(options.number("indent").value_or(0))};
  for (const auto& [name, setting] : options.all()) {
    if (name != "nulls" || !style.omit_nulls) style.spelling.set(name, setting);
  }
  return style;
}

std::shared_ptr<const TargetSchema> schema_of(const Spec& spec, bool is_lines) {
  if (!spec.options.has("schema")) return nullptr;
  auto schema = std::make_shared<TargetSchema>(spec, is_lines);
  if (!schema->problems().empty()) throw Failure(codes::cannot_write, schema->problems()[0].message, spec.file);
  return schema;
}

std::unique_ptr<Writer> open_writer(const Spec& spec, io::Output& output, TextLayout layout, const JsonStyle& style,
                                    const std::shared_ptr<const TargetSchema>& schema) {
  const JsonPrinter printer(schema ? schema->row_type() : spec.row, style);
  const size_t separator_size = layout.separator.size();
  return make_text_writer(spec, output, std::move(layout),
                          [=] { return std::make_unique<Printer>(printer, separator_size, schema); });
}

}  // namespace

std::unique_ptr<Writer> open_line_writer(const Spec& spec, io::Output& output) {
  JsonStyle style = style_of(spec.options);
  style.after_row = "\n";
  return open_writer(spec, output, {}, style, schema_of(spec, true));
}

std::unique_ptr<Writer> open_document_writer(const Spec& spec, io::Output& output) {
  if (spec.options.text("each") == "") {
    Failure failure(codes::cannot_write, R"(`each: ""` writes exactly one row)", spec.file);
    failure.hint = "leave out `each:` to write an array, or gather the rows with `group all`";
    return count_rows(open_line_writer(spec, output), 1, 1, failure);
  }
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
  const std::shared_ptr<const TargetSchema> schema = schema_of(spec, false);
  std::unique_ptr<Writer> writer = open_writer(spec, output, std::move(layout), style, schema);
  if (!schema) return writer;
  return count_rows(std::move(writer), schema->row_count().least, schema->row_count().most,
                    {codes::cannot_write, "the schema limits the number of items", spec.file});
}

}  // namespace tenon::formats::json
