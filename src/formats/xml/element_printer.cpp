#include "formats/xml/element_printer.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/codes.h"
#include "formats/xml/escapes.h"
#include "simd/short_text.h"
#include "values/utf8.h"

namespace tenon::formats::xml {
namespace {

using Role = PartPlan::Role;

std::string declarations_of(const TextPairs& namespaces) {
  Buffer text;
  for (const auto& [prefix, uri] : namespaces) {
    text.append(fmt::format(" xmlns{}{}=\"", prefix.empty() ? "" : ":", prefix));
    append_escaped(text, uri, Within::Attribute);
    text.append("\"");
  }
  return std::string(text.view());
}

std::string_view in_schema_spelling(std::string_view text, ValuePrinter::Style style) {
  if (style == ValuePrinter::Style::Float && text.ends_with("Infinity")) return text[0] == '-' ? "-INF" : "INF";
  if (style != ValuePrinter::Style::Decimal || !text.contains('.')) return text;
  const size_t last = text.find_last_not_of('0');
  return text.substr(0, text[last] == '.' ? last : last + 1);
}

}  // namespace

ElementPrinter::ElementPrinter(const DocumentPlan& plan, const Options& options)
    : plan_(plan), options_(options), indent_(options.number("indent")) {
  if (indent_ == 0) indent_.reset();
  root_ = compile(plan.root, 0, false);
  row_ = &root_;
  for (size_t depth = 0; depth + 1 < plan.row_path.size(); ++depth) {
    head_ += fmt::format("{}{}", row_->open.view(), row_->attribute_count ? ">" : "");
    tail_.insert(0, row_->close.view());
    row_ = &*std::ranges::find_if(row_->parts, [](const Part& part) { return part.plan->leads_to_row; });
  }
}

std::string ElementPrinter::line_start(size_t depth) const {
  return "\n" + std::string(depth * indent_.value_or(0), ' ');
}

ElementPrinter::Part ElementPrinter::compile(const PartPlan& plan, size_t depth, bool in_text) {
  const bool is_ancestor = plan.leads_to_row && depth + 1 < plan_.row_path.size();
  Part part{.plan = &plan,
            .repeats = plan.repeats,
            .is_attribute = plan.role == Role::Attribute,
            .nil_if_null = plan.nil_if_null};
  if (is_ancestor || plan.type.is(Kind::Record)) {
    part.form = Part::Form::Record;
  } else if (plan.type.is(Kind::List)) {
    part.form = plan.type.is_keyed() ? Part::Form::Keyed : Part::Form::Items;
  } else {
    const ValuePrinter& printer = part.printer.emplace(plan.type, options_);
    part.is_plain = printer.is_plain() && printer.most_bytes() > 0 && !plan.schema_spelling;
  }
  // White space beside text would become part of it.
  const bool holds_text = in_text || std::ranges::count(plan.parts, Role::Text, &PartPlan::role) > 0;
  for (const PartPlan& each : plan.parts) part.parts.push_back(compile(each, depth + 1, holds_text));
  part.attribute_count = std::ranges::count(plan.parts, Role::Attribute, &PartPlan::role);
  if (plan.leads_to_row || (indent_ && !in_text)) part.line_start = line_start(depth);
  if (is_ancestor || (indent_ && !holds_text && part.parts.size() > part.attribute_count))
    part.end_line_start = line_start(depth);
  compile_tags(part, plan.name.qualified(), depth == 0 ? declarations_of(plan_.namespaces) : "");
  return part;
}

void ElementPrinter::compile_tags(Part& part, const std::string& name, const std::string& declarations) {
  if (part.is_attribute) {
    part.open = " " + name + "=\"";
    part.close = Fragment("\"");
  } else if (part.plan->role == Role::Element) {
    const std::string start = part.line_start + "<" + name + declarations;
    part.open = part.attribute_count ? start : start + ">";
    part.close = part.end_line_start + "</" + name + ">";
    if (part.nil_if_null) part.nil = start + R"( xsi:nil="true"/>)";
  }
  part.room = part.open.view().size() + part.close.view().size() + (part.printer ? part.printer->most_bytes() : 0);
}

void ElementPrinter::start_block(const Column& rows, Buffer& out) {
  out_ = &out;
  bind(root_, rows);
}

void ElementPrinter::bind(Part& part, const Column& column) {
  part.column = &column;
  const Column& values = *(part.values = part.repeats ? column.items : &column);
  for (Part& each : part.parts) {
    if (part.form == Part::Form::Keyed) {
      bind(each, values.items->field(1));
    } else {
      bind(each, each.plan->field ? values.field(*each.plan->field) : values);
    }
  }
}

inline void ElementPrinter::put(const Fragment& fragment) {
  out_->keep(simd::copy(out_->reserve(fragment.view().size()), fragment.view()));
}

[[gnu::always_inline]] inline void ElementPrinter::print_value(Part& part, uint32_t row) {
  if (part.is_plain) {
    char* at = simd::copy(out_->reserve(part.room), part.open.view());
    return out_->keep(simd::copy(part.printer->print(at, *part.values, row), part.close.view()));
  }
  if (part.printer->style() != ValuePrinter::Style::Text) return print_special_value(part, row);
  const std::string_view text = part.values->texts()[row];
  char* at = simd::copy(out_->reserve(part.room + text.size()), part.open.view());
  const auto may_need_escape = [](simd::Chunk c) {
    return (c < 0x20) | ((c | 4) == '&') | ((c | 2) == '>') | (c == 0xEF);  // Also " and <.
  };
  if (!simd::copy_and_test(at, text, may_need_escape))
    return out_->keep(simd::copy(at + text.size(), part.close.view()));
  out_->keep(at);
  put_escaped(part, text);
}

void ElementPrinter::print_special_value(Part& part, uint32_t row) {
  char* start = spelled_.reserve(part.printer->most_bytes(*part.values, row));
  const std::string_view text(start, part.printer->print(start, *part.values, row));
  put(part.open);
  put_escaped(part, part.plan->schema_spelling ? in_schema_spelling(text, part.printer->style()) : text);
}

void ElementPrinter::put_escaped(Part& part, std::string_view text) {
  const size_t done = append_escaped(*out_, text, part.is_attribute ? Within::Attribute : Within::Text);
  put(part.close);
  if (done == text.size() || fault_) return;
  const char* at = &text[done];
  const uint32_t code = decode_utf8(at);
  fault_ = {0, codes::unwritable_value,
            fmt::format("{} has the {} U+{:04X}, which XML cannot hold", quote_value(text),
                        code < ' ' ? "control character" : "character", code),
            part.plan->path};
}

[[gnu::always_inline]] inline void ElementPrinter::print_field(Part& part, uint32_t row) {
  if (part.repeats) {
    const Range items = part.column->ranges()[row];
    for (uint32_t item = items.begin; item < items.end(); ++item) print_one(part, item);
  } else if (part.form == Part::Form::Value && !part.values->is_null(row)) {
    print_value(part, row);
  } else {
    print_one(part, row);
  }
}

[[gnu::always_inline]] inline void ElementPrinter::start_element(Part& part, uint32_t row) {
  put(part.open);
  if (part.attribute_count == 0) return;
  for (Part& each : std::span(part.parts).first(part.attribute_count)) print_field(each, row);
  out_->append(">");
}

inline void ElementPrinter::end_element(const Part& part, size_t content) {
  if (out_->size() > content) return put(part.close);
  out_->append(part.close.view().substr(part.end_line_start.size()));
}

void ElementPrinter::print_one(Part& part, uint32_t row) {
  if (part.values->is_null(row) && !part.plan->leads_to_row) {
    if (part.nil_if_null) return put(part.nil);
    if (!part.printer || !part.printer->null_text()) return;
    put(part.open);
    return put_escaped(part, *part.printer->null_text());
  }
  if (part.form == Part::Form::Keyed) return print_entries(part, row);
  if (part.form != Part::Form::Value) return print_record(part, row);
  if (!part.values->is_null(row)) return print_value(part, row);
  put(part.open);
  put(part.close);
}

void ElementPrinter::print_record(Part& part, uint32_t row) {
  start_element(part, row);
  const size_t content = out_->size();
  for (Part& each : std::span(part.parts).subspan(part.attribute_count)) print_field(each, row);
  end_element(part, content);
}

void ElementPrinter::print_entries(Part& part, uint32_t row) {
  put(part.open);
  const size_t content = out_->size();
  Part& value = part.parts.front();
  const Range entries = part.values->ranges()[row];
  const Column& keys = part.values->items->field(0);
  for (uint32_t entry = entries.begin; entry < entries.end(); ++entry) {
    if (keys.is_null(entry) && !fault_) fault_ = {0, codes::unwritable_value, "a key is null", part.plan->path};
    compile_tags(value, name_for_key(keys.texts()[entry]), "");
    print_field(value, entry);
  }
  end_element(part, content);
}

void ElementPrinter::print_ancestor(Part& part, uint32_t row, size_t depth) {
  const std::string_view mark(&piece_mark, 1);
  out_->append(mark);
  if (depth + 1 == plan_.row_path.size()) {
    print_one(part, row);
    return out_->append(mark);
  }
  start_element(part, row);
  for (Part& each : std::span(part.parts).subspan(part.attribute_count)) {
    if (each.plan->leads_to_row) {
      print_ancestor(each, row, depth + 1);
    } else {
      print_field(each, row);
    }
  }
  put(part.close);
  if (depth > 0) out_->append(mark);
}

std::optional<Fault> ElementPrinter::print(uint32_t row) {
  const size_t start = out_->size();
  if (plan_.has_values_above) {
    print_ancestor(root_, row, 0);
  } else {
    print_one(*row_, row);
  }
  if (!fault_) return {};
  out_->truncate(start);
  fault_->row = row;
  return std::exchange(fault_, {});
}

PrintedRow ElementPrinter::pieces_of(uint32_t row, std::string_view text) const {
  if (!plan_.has_values_above) return {row, head_, text, tail_};
  size_t start = 0;
  for (size_t level = 0; level < plan_.row_path.size(); ++level) start = text.find(piece_mark, start) + 1;
  const size_t end = text.find(piece_mark, start);
  return {row, text.substr(0, start), text.substr(start, end - start), text.substr(end)};
}

}  // namespace tenon::formats::xml
