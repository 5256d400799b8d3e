#include "formats/ldif/attribute_values.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/codes.h"
#include "values/base64.h"
#include "values/digits.h"

namespace tenon::formats::ldif {
namespace {

/// A directory's `20240109050908.5Z` as ISO 8601. Other text stays as it is.
std::string_view from_generalized_time(std::string_view text, Arena& arena) {
  constexpr size_t digits = 14;
  if (text.size() <= digits || !std::ranges::all_of(text.substr(0, digits), is_digit)) return text;
  return arena.copy(fmt::format("{}-{}-{}T{}:{}:{}", text.substr(0, 4), text.substr(4, 2), text.substr(6, 2),
                                text.substr(8, 2), text.substr(10, 2), text.substr(12)));
}

}  // namespace

void add_value(ShapeBuilder& builder, Cells& cells, Slot slot, const Line& line, Arena& arena) {
  const Type& type = cells.type();
  if (type.is(Kind::List)) return add_value(builder, cells.item(), cells.add_item(slot), line, arena);
  if (cells.is_given(slot)) {
    builder.reject_row(codes::repeated_value,
                       fmt::format("it has several values: declare it as [{}]", type.to_string()), &cells);
  } else if (line.is_url) {
    builder.reject_row(codes::invalid_value, "its value is given by a URL, which is never opened", &cells);
  } else if (type.is(Kind::Bytes)) {
    cells.set_text(slot, arena.keep(print_base64(arena.reserve(base64_size(line.value.size())), line.value)));
  } else if (!line.is_text) {
    builder.reject_row(codes::invalid_value, "its value is not UTF-8: declare it as bytes", &cells);
  } else {
    const bool is_instant = type.is(Kind::Timestamp) && !type.options().has("format");
    cells.set_text(slot, is_instant ? from_generalized_time(line.value, arena) : line.value);
  }
}

Attribute::Attribute(const Type& record, size_t index, const Options& options)
    : index(index),
      name(record.fields()[index].name),
      is_list(record.fields()[index].type.is(Kind::List)),
      type(is_list ? record.fields()[index].type.item() : record.fields()[index].type),
      printer(type, options) {}

std::string_view Attribute::spell(const Column& values, uint32_t at, Buffer& room) const {
  if (type.is(Kind::Text) || type.is(Kind::Bytes)) return values.texts()[at];
  if (type.is(Kind::Bool) && name == "deleteoldrdn") return values.bools()[at] ? "1" : "0";
  if (type.is(Kind::Bool)) return values.bools()[at] ? "TRUE" : "FALSE";
  char* start = room.reserve(printer.most_bytes(values, at));
  char* end = printer.print(start, values, at);
  if (printer.style() == ValuePrinter::Style::Timestamp) {
    end = std::remove_if(start, end, [](char byte) { return byte == '-' || byte == ':' || byte == 'T'; });
  }
  return {start, end};
}

}  // namespace tenon::formats::ldif
