#include "formats/fixed/field_printer.h"

#include <fmt/format.h>

#include "base/codes.h"
#include "simd/short_text.h"

namespace tenon::formats::fixed {
namespace {

char* fill(char* out, std::string_view pad, size_t count) {
  if (pad.size() > 1) {
    for (; count > 0; --count) out += pad.copy(out, pad.size());
    return out;
  }
  for (size_t at = 0; at < count; at += simd::chunk_size) simd::store(out + at, simd::repeat(pad[0]));
  return out + count;
}

}  // namespace

void append_spaces(Buffer& out, size_t count) { out.keep(fill(out.reserve(count), " ", count)); }

FieldPrinter::FieldPrinter(const Place& place, const Options& target, Ruler& ruler, bool ends_lines)
    : place_(place),
      ruler_(ruler),
      ends_lines_(ends_lines),
      pad_width_(ruler.measure(place.pad)),
      space_width_(ruler.measure(" ")) {
  if (!place.is_group()) values_.emplace(place.type, target);
  for (const Place& member : place.members) members_.emplace_back(member, target, ruler, ends_lines);
}

void FieldPrinter::bind(const Column& column, Arena& arena) {
  column_ = values_ ? &values_->to_text(column, arena) : &column;
  if (values_) null_text_ = arena.copy(values_->null_text().value_or(""));
  for (FieldPrinter& member : members_)
    member.bind((place_.repeat ? *column.items : column).field(member.place_.field), arena);
}

bool FieldPrinter::print_group(Buffer& out, size_t index, size_t done, Fault& fault) const {
  for (const FieldPrinter& member : members_) {
    const Place& place = member.place_;
    if (place.start > done) append_spaces(out, (place.start - done) / space_width_);
    const bool is_written = member.values_ ? member.print_value(out, index, fault)
                            : place.repeat ? member.print_list(out, index, fault)
                                           : member.print_group(out, index, 0, fault);
    if (!is_written) return false;
    done = place.end();
  }
  if (place_.width > done) append_spaces(out, (place_.width - done) / space_width_);
  return true;
}

bool FieldPrinter::print_list(Buffer& out, size_t index, Fault& fault) const {
  const Range items = index == no_item ? Range{} : column_->ranges()[index];
  if (items.size > place_.repeat) {
    return refuse(fault, codes::does_not_fit,
                  fmt::format("the list has {} items, but there is room for {}", items.size, place_.repeat));
  }
  for (size_t item = 0; item < place_.repeat; ++item)
    if (!print_group(out, item < items.size ? items.begin + item : no_item, 0, fault)) return false;
  return true;
}

bool FieldPrinter::print_value(Buffer& out, size_t index, Fault& fault) const {
  const bool is_null = index == no_item || column_->is_null(index);
  std::string_view text = is_null ? null_text_ : column_->texts()[index];
  size_t width = text.size();
  const auto is_unusual = [](simd::Chunk chunk) { return (chunk >= 0x80) | (chunk < 0x20); };
  if (!ruler_.ascii_is_narrow() || simd::any_of(text, is_unusual)) {
    width = ruler_.measure(text);
    if (ends_lines_ && simd::any_of(text, [](simd::Chunk chunk) { return (chunk == '\n') | (chunk == '\r'); }))
      return refuse(fault, codes::unwritable_value, fmt::format("{} holds a line end", quote_value(text)));
  }
  if (width > place_.width) {
    return refuse(fault, codes::does_not_fit,
                  fmt::format("{} is {} wide, but the field's width is {}", quote_value(text), width, place_.width));
  }
  const std::string_view pad = is_null ? std::string_view(" ") : place_.pad;
  size_t pads = place_.width - width;
  if (const size_t pad_width = is_null ? space_width_ : pad_width_; pad_width > 1) {
    if (pads % pad_width != 0)
      return refuse(fault, codes::does_not_fit, fmt::format("the padding cannot fill up {}", quote_value(text)));
    pads /= pad_width;
  }
  char* at = out.reserve(text.size() + pads * pad.size());
  if (place_.aligns_right && pad[0] == '0' && place_.type.is_number() && text.starts_with('-')) {
    *at++ = '-';
    text.remove_prefix(1);
  }
  out.keep(place_.aligns_right ? simd::copy(fill(at, pad, pads), text) : fill(simd::copy(at, text), pad, pads));
  return true;
}

bool FieldPrinter::refuse(Fault& fault, Code code, std::string message) const {
  fault = {.code = code, .message = std::move(message), .field = place_.path};
  return false;
}

}  // namespace tenon::formats::fixed
