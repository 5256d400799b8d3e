#include "formats/xlsx/cell_printer.h"

#include <algorithm>
#include <cmath>

#include "formats/xlsx/cell_text.h"
#include "formats/xlsx/tag_scanner.h"
#include "values/utf8.h"

namespace tenon::formats::xlsx {
namespace {

constexpr size_t most_text_units = 32'767;
constexpr int most_digits = 15;
/// Programs disagree about the days before it.
constexpr int64_t first_sure_day = days_from_civil(1900, 3, 1);

template <size_t size>
char* put(char* out, const char (&text)[size]) {
  std::memcpy(out, text, size - 1);
  return out + size - 1;
}

/// In UTF-16, as Excel counts.
size_t count_units(std::string_view text) {
  return count_code_points(text) + static_cast<size_t>(std::ranges::count(text, 4, code_point_size));
}

/// `print` writes the number.
void append_number_cell(Buffer& out, int style, auto print) {
  char* at = put(out.reserve(most_printed_bytes + 32), "<c");
  if (style != 0) at = put(print_int(put(at, " s=\""), style), "\"");
  out.keep(put(print(put(at, "><v>")), "</v></c>"));
}

bool has_few_digits(Int128 units) {
  while (!fits_precision(units, most_digits) && units % 10 == 0) units /= 10;
  return fits_precision(units, most_digits);
}

}  // namespace

void append_escaped(Buffer& out, std::string_view text) {
  char* at = out.reserve(7 * text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<uint8_t>(text[i]);
    const std::string_view rest(text.data() + i, text.size() - i);
    if (byte > '>' && byte != '_' && byte != 0xEF) [[likely]] {
      *at++ = text[i];
    } else if (byte == '<' || byte == '>' || byte == '&' || byte == '"') {
      at = byte == '<'   ? put(at, "&lt;")
           : byte == '>' ? put(at, "&gt;")
           : byte == '&' ? put(at, "&amp;")
                         : put(at, "&quot;");
    } else if ((byte < ' ' && byte != '\t' && byte != '\n') || (byte == '_' && starts_with_code_escape(rest))) {
      at = put(at, "_x00");
      *at++ = "0123456789ABCDEF"[byte >> 4];
      *at++ = "0123456789ABCDEF"[byte & 15];
      *at++ = '_';
    } else if (byte == 0xEF && (rest.starts_with("\uFFFE") || rest.starts_with("\uFFFF"))) {
      at = rest.starts_with("\uFFFE") ? put(at, "_xFFFE_") : put(at, "_xFFFF_");
      i += 2;
    } else {
      *at++ = text[i];
    }
  }
  out.keep(at);
}

bool append_text_cell(Buffer& out, std::string_view text, Style style) {
  if (text.size() > most_text_units && count_units(text) > most_text_units) return false;
  // The quote keeps such text from turning into a formula when its cell is edited.
  if (style == Style::Plain && !text.empty() && std::string_view("=+-@").contains(text[0])) style = Style::Quoted;
  char* at = put(out.reserve(64), "<c");
  if (style != Style::Plain) at = put(print_int(put(at, " s=\""), static_cast<int>(style)), "\"");
  const auto is_space = [](char byte) { return static_cast<uint8_t>(byte) <= ' '; };
  const bool keeps_space = !text.empty() && (is_space(text.front()) || is_space(text.back()));
  at = put(at, " t=\"inlineStr\"><is>");
  out.keep(keeps_space ? put(at, "<t xml:space=\"preserve\">") : put(at, "<t>"));
  append_escaped(out, text);
  out.keep(put(out.reserve(16), "</t></is></c>"));
  return true;
}

CellPrinter::CellPrinter(const Type& type, const Options& target)
    : kind_(type.kind()),
      text_(type, target),
      is_spelled_(type.options().has("format") || (type.is_number() && text_.style() == ValuePrinter::Style::Custom)),
      zone_(TimeZone::find(type.options().text("zone").value_or(""))) {}

bool CellPrinter::print_number(Buffer& out, const Column& column, size_t row) const {
  Style style = Style::Plain;
  int places = 0;
  if (kind_ == Kind::Float) {
    if (!std::isnormal(column.floats()[row]) && column.floats()[row] != 0) return false;
  } else {
    const Int128 units = kind_ == Kind::Int ? column.ints()[row] : column.decimals()[row];
    if (!has_few_digits(units)) return false;
    places = std::min(text_.scale(), most_shown_places);
    if (places > 0)
      style = Style::Elapsed;
    else if (!fits_precision(units, 11))  // With no format it would show as 1.23457E+11.
      style = Style::Whole;
  }
  append_number_cell(out, static_cast<int>(style) + places, [&](char* at) { return text_.print(at, column, row); });
  return true;
}

bool CellPrinter::print_moment(Buffer& out, int64_t value) const {
  if (kind_ == Kind::Date) {
    if (value < first_sure_day) return false;
    append_number_cell(out, static_cast<int>(Style::Date),
                       [&](char* at) { return print_int(at, value + days_from_1900); });
    return true;
  }
  if (kind_ == Kind::Timestamp) {
    // A cell has no zone, so an instant is a local time only where a zone is named and reads it back.
    if (!zone_ || zone_->to_instant(zone_->to_local(value), Ambiguous::Refuse) != value) return false;
    value = zone_->to_local(value);
  }
  const bool has_date = kind_ != Kind::Time && kind_ != Kind::Duration;
  if (value % 1000 != 0 || value < (has_date ? first_sure_day * micros_per_day : 0) || !micros_in_range(value))
    return false;
  const int64_t millis = (value + (has_date ? days_from_1900 * micros_per_day : 0)) / 1000;
  const Style style = has_date ? Style::DateTime : kind_ == Kind::Time ? Style::Time : Style::Elapsed;
  append_number_cell(out, static_cast<int>(style),
                     [&](char* at) { return print_float(at, static_cast<double>(millis) / 86'400'000); });
  return true;
}

bool CellPrinter::print(Buffer& out, const Column& column, size_t row, Arena& arena) const {
  if (column.is_null(row)) {
    if (text_.null_text()) return append_text_cell(out, *text_.null_text());
    out.keep(put(out.reserve(4), "<c/>"));
    return true;
  }
  if (text_.style() == ValuePrinter::Style::Text) return append_text_cell(out, column.texts()[row]);
  if (kind_ == Kind::Bool) {
    char* at = out.reserve(32);
    out.keep(column.bools()[row] ? put(at, "<c t=\"b\"><v>1</v></c>") : put(at, "<c t=\"b\"><v>0</v></c>"));
    return true;
  }
  if (!is_spelled_ && kind_ != Kind::Bytes &&
      (kind_ >= Kind::Date ? print_moment(out, column.ints()[row]) : print_number(out, column, row)))
    return true;
  char* start = arena.reserve(text_.most_bytes(column, row));
  return append_text_cell(out, {start, text_.print(start, column, row)});
}

}  // namespace tenon::formats::xlsx
