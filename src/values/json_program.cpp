#include "values/json_program.h"

#include "values/json_text.h"

namespace tenon {
namespace {

JsonSlot::Action action_for(const JsonShape& shape) {
  using Action = JsonSlot::Action;
  using Style = ValuePrinter::Style;
  const ValuePrinter& printer = *shape.printer;
  if (shape.type.is(Kind::Json)) return Action::Json;
  if (shape.type.is(Kind::Float) && printer.is_number()) return Action::Float;
  if (printer.style() == Style::Text) return Action::Text;
  if (printer.style() == Style::Int) return Action::Int;
  if (printer.style() == Style::Decimal) return Action::Decimal;
  if (printer.style() == Style::Date) return Action::Date;
  if (printer.is_number() || printer.style() == Style::Bool) return Action::Bare;
  return printer.is_plain() ? Action::Quoted : Action::Spelled;
}

}  // namespace

JsonShape::JsonShape(const Type& type, const std::string& name, std::string path, const JsonStyle& style)
    : type(type), key(quote_json(name)), path(std::move(path)) {
  const bool asks_to_omit = type.options().texts("nulls") == TextList{"omit"};
  omits_null = style.omit_nulls || asks_to_omit;
  if (type.is(Kind::List)) {
    children.emplace_back(type.item(), "", this->path, style);
  } else if (type.is(Kind::Record)) {
    for (const Field& field : type.fields()) {
      children.emplace_back(field.type, field.name, this->path + (this->path.empty() ? "" : ".") + field.name, style);
    }
  } else {
    printer.emplace(type, style.spelling);
    if (printer->null_text() && !asks_to_omit) null_text = quote_json(*printer->null_text());
  }
}

JsonProgram::JsonProgram(const JsonShape& shape, const Column& rows, const JsonStyle& style)
    : style_(style), pending_(style.before_row) {
  add_value(shape, rows, rows.nulls, style.depth);
  pending_ += style.after_row;
  add({.action = Action::End});
}

size_t JsonProgram::add(JsonSlot slot) {
  constexpr size_t punctuation = 4;
  slot.fragment = fragments_.copy(pending_);
  room_ += pending_.size() + slot.margin + punctuation;
  if (slot.shape) room_ += slot.shape->null_text.size() + (slot.shape->printer ? slot.shape->printer->most_bytes() : 0);
  pending_.clear();
  slots_.push_back(slot);
  return slots_.size() - 1;
}

void JsonProgram::close(size_t owner, Action last) {
  if (last != Action::Nothing || !pending_.empty()) add({.action = last});
  slots_[owner].inner = static_cast<uint32_t>(slots_.size() - owner - 1);
}

void JsonProgram::new_line(int depth) {
  if (style_.indent) pending_.append(1, '\n').append(static_cast<size_t>(depth) * style_.indent, ' ');
}

void JsonProgram::add_value(const JsonShape& shape, const Column& column, const uint8_t* nulls, int depth) {
  if (shape.type.is(Kind::Null)) {
    pending_ += shape.null_text;
  } else if (shape.type.is(Kind::List)) {
    add_list(shape, column, nulls, depth);
  } else if (!shape.type.is(Kind::Record)) {
    add({.action = action_for(shape),
         .scale = static_cast<uint8_t>(shape.type.scale()),
         .nulls = nulls,
         .values = column.data,
         .column = &column,
         .shape = &shape,
         .margin = shape.type.is(Kind::Json) ? static_cast<size_t>(depth) * style_.indent : 0});
  } else if (nulls) {
    const size_t owner = add({.nulls = nulls, .shape = &shape});
    add_record(shape, column, depth);
    close(owner, Action::Nothing);
  } else {
    add_record(shape, column, depth);
  }
}

void JsonProgram::add_record(const JsonShape& shape, const Column& column, int depth) {
  pending_ += '{';
  bool surely_has_member = false;
  for (size_t i = 0; i < shape.children.size(); ++i) {
    const JsonShape& field = shape.children[i];
    if (field.omits_null && field.type.is(Kind::Null)) continue;
    const Column& values = column.field(i);
    const bool optional = field.omits_null && values.nulls;
    const size_t owner = optional ? add({.action = Action::Omit, .nulls = values.nulls}) : 0;
    if (surely_has_member) pending_ += ',';
    if (!surely_has_member && i > 0) add({.action = Action::Comma});
    new_line(depth + 1);
    pending_.append(field.key).append(style_.indent ? ": " : ":");
    add_value(field, values, optional ? nullptr : values.nulls, depth + 1);
    if (optional) close(owner, Action::Nothing);
    surely_has_member |= !optional;
  }
  if (surely_has_member) new_line(depth);
  if (!surely_has_member && style_.indent) {
    add({.action = Action::Break, .margin = static_cast<size_t>(depth) * style_.indent});
  }
  pending_ += '}';
}

void JsonProgram::add_list(const JsonShape& shape, const Column& column, const uint8_t* nulls, int depth) {
  const bool keyed = shape.type.is_keyed();
  const size_t owner = add({.action = keyed ? Action::Keyed : Action::List,
                            .nulls = nulls,
                            .values = column.data,
                            .column = &column,
                            .shape = &shape,
                            .margin = static_cast<size_t>(depth) * style_.indent});
  if (keyed) {
    add_entry(shape.children[0], *column.items, depth + 1);
  } else {
    new_line(depth + 1);
    add_value(shape.children[0], *column.items, column.items->nulls, depth + 1);
  }
  close(owner, Action::End);
}

void JsonProgram::add_entry(const JsonShape& shape, const Column& entries, int depth) {
  const Column& values = entries.field(1);
  const size_t owner = add({.action = Action::Omit, .nulls = shape.children[1].omits_null ? values.nulls : nullptr});
  add({.action = Action::Comma});
  new_line(depth);
  add_value(shape.children[0], entries.field(0), nullptr, depth);
  pending_ += style_.indent ? ": " : ":";
  add_value(shape.children[1], values, values.nulls, depth);
  close(owner, Action::Nothing);
}

}  // namespace tenon
