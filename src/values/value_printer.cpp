#include "values/value_printer.h"

#include <algorithm>
#include <span>
#include <utility>

#include "values/spelling.h"

namespace tenon {
namespace {

using Style = ValuePrinter::Style;

Style default_style(Kind kind) {
  constexpr std::pair<Kind, Style> styles[] = {{Kind::Bool, Style::Bool},         {Kind::Int, Style::Int},
                                               {Kind::Decimal, Style::Decimal},   {Kind::Float, Style::Float},
                                               {Kind::Date, Style::Date},         {Kind::Time, Style::Time},
                                               {Kind::DateTime, Style::DateTime}, {Kind::Timestamp, Style::Timestamp},
                                               {Kind::Duration, Style::Duration}, {Kind::Bytes, Style::Bytes}};
  const auto* found = std::ranges::find(styles, kind, &std::pair<Kind, Style>::first);
  return found == std::end(styles) ? Style::Text : found->second;
}

size_t most_default_bytes(Style style) {
  switch (style) {
    case Style::Text:
    case Style::Bytes:
      return 0;
    case Style::Bool:
      return 5;
    case Style::Int:
      return 20;
    case Style::Date:
    case Style::Time:
      return 15;
    default:
      return most_printed_bytes;
  }
}

}  // namespace

class ValuePrinter::Custom {
 public:
  Custom(const Type& type, Spelling spelling)
      : kind_(type.kind()), scale_(type.scale()), spelling_(std::move(spelling)) {
    if (spelling_.formats.empty() && !type.is_number())
      spelling_.formats.push_back(*TimeFormat::compile("%FT%T%.f%:z"));
  }

  size_t most_bytes() const {
    constexpr size_t most_mark_bytes = 4 * (max_precision / 3 + 1);
    return spelling_.formats.empty() ? most_printed_bytes + most_mark_bytes : spelling_.formats[0].most_bytes();
  }

  char* print(char* out, const Column& column, size_t row) const {
    if (!spelling_.formats.empty()) return print_moment(out, column.ints()[row]);
    if (spelling_.implied) return print_decimal(out, column.decimals()[row], 0);
    char plain[most_printed_bytes + padding];
    const char* end = kind_ == Kind::Int     ? print_int(plain, column.ints()[row])
                      : kind_ == Kind::Float ? print_float(plain, column.floats()[row])
                                             : print_decimal(plain, column.decimals()[row], scale_);
    return add_marks(out, {plain, end});
  }

 private:
  char* print_moment(char* out, int64_t value) const {
    const TimeFormat& format = spelling_.formats[0];
    if (kind_ != Kind::Timestamp || !spelling_.zone)
      return format.print(out, kind_ == Kind::Date ? value * micros_per_day : value, 0, "UTC");
    const int offset = spelling_.zone->offset_at(value);
    return format.print(out, value + offset * micros_per_second, offset,
                        format.find("Z") ? spelling_.zone->abbreviation_at(value) : "");
  }

  char* add_marks(char* out, std::string_view plain) const {
    const size_t start = plain.starts_with('-');
    const size_t whole = std::min(plain.find_first_not_of("0123456789", start), plain.size());
    for (size_t at = 0; at < plain.size(); ++at) {
      if (spelling_.thousands && at > start && at < whole && (whole - at) % 3 == 0)
        out = std::ranges::copy(*spelling_.thousands, out).out;
      if (plain[at] == '.' && spelling_.decimal)
        out = std::ranges::copy(*spelling_.decimal, out).out;
      else
        *out++ = plain[at];
    }
    return out;
  }

  Kind kind_;
  int scale_;
  Spelling spelling_;
};

ValuePrinter::ValuePrinter(const Type& type, const Options& target)
    : style_(default_style(type.kind())),
      is_number_(type.is_number()),
      scale_(type.scale()),
      most_bytes_(most_default_bytes(style_)) {
  Spelling spelling = Spelling::of(type, false, target);
  if (!spelling.nulls.empty()) null_text_ = spelling.nulls[0];
  const bool marked = type.is_number() && (!spelling.thousands.value_or("").empty() ||
                                           (!type.is(Kind::Int) && spelling.decimal.value_or(".") != "."));
  const bool zoned = type.is(Kind::Timestamp) && spelling.zone && spelling.zone->name() != "UTC";
  if (!marked && !zoned && !spelling.implied && spelling.formats.empty()) return;
  is_number_ = spelling.implied || (!spelling.formats.empty() && spelling.formats[0].pattern().starts_with("epoch_") &&
                                    spelling.formats[0].items().size() == 1);
  style_ = Style::Custom;
  custom_ = std::make_shared<const Custom>(type, std::move(spelling));
  most_bytes_ = custom_->most_bytes();
}

size_t ValuePrinter::most_bytes(const Column& column, size_t row) const {
  if (most_bytes_ || column.layout != Layout::Text) return most_bytes_;
  const size_t size = column.texts()[row].size();
  return style_ == Style::Bytes ? base64_size(size) : size;
}

size_t ValuePrinter::most_bytes(const Column& column) const {
  if (most_bytes_ || column.layout != Layout::Text) return most_bytes_ * column.size;
  size_t bytes = 0;
  for (const std::string_view text : std::span(column.texts(), column.size)) bytes += text.size();
  return style_ == Style::Bytes ? base64_size(bytes) + size_t{4} * column.size : bytes;
}

char* ValuePrinter::print_other(char* out, const Column& column, size_t row) const {
  switch (style_) {
    case Style::Bool:
      return print_bool(out, column.bools()[row]);
    case Style::Float:
      return print_float(out, column.floats()[row]);
    case Style::Time:
      return print_time(out, column.ints()[row]);
    case Style::DateTime:
      return print_datetime(out, column.ints()[row]);
    case Style::Timestamp:
      return print_timestamp(out, column.ints()[row]);
    case Style::Duration:
      return print_duration(out, column.ints()[row]);
    case Style::Bytes:
      return print_base64(out, column.texts()[row]);
    default:
      return custom_->print(out, column, row);
  }
}

const Column& ValuePrinter::to_text(const Column& column, Arena& arena) const {
  if (style_ == Style::Text) return column.layout == Layout::Text ? column : make_nulls(arena, column.size, Kind::Text);
  auto* texts = arena.allocate<std::string_view>(column.size);
  char* out = arena.reserve(most_bytes(column));
  for (size_t row = 0; row < column.size; ++row) {
    char* end = column.is_null(row) ? out : print(out, column, row);
    texts[row] = {std::exchange(out, end), end};
  }
  arena.keep(out);
  Column& result = make_column(arena, column.size, texts, column.nulls);
  result.constant = column.constant;
  return result;
}

std::string describe_value(const Type& type, const Column& column, size_t row) {
  if (column.is_null(row)) return "null";
  const ValuePrinter printer(type.with_options({}));
  std::string text(printer.most_bytes(column, row) + padding, '\0');
  text.resize(static_cast<size_t>(printer.print(text.data(), column, row) - text.data()));
  return text;
}

}  // namespace tenon
