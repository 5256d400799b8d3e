#include "formats/xlsx/cell_text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "values/print.h"

namespace tenon::formats::xlsx {
namespace {

using Shows = NumberFormat::Shows;

/// Excel works to 15 digits, and saves 17.
constexpr size_t sure_digits = 15;
constexpr size_t most_number_bytes = 80;
constexpr int64_t millis_per_day = micros_per_day / 1000;

std::optional<double> parse_double(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

size_t significant_digits(std::string_view plain) {
  const size_t first = plain.find_first_of("123456789");
  if (first == std::string_view::npos) return 0;
  const std::string_view digits = plain.substr(first, plain.find_last_of("123456789") - first + 1);
  return digits.size() - digits.contains('.');
}

size_t places(std::string_view plain) { return plain.size() - std::min(plain.find('.'), plain.size() - 1) - 1; }

std::string_view print_plain(char* out, double value) {
  const bool is_extreme = std::abs(value) >= 1e38 || (value != 0 && std::abs(value) < 1e-20);
  if (is_extreme) return {out, print_float(out, value)};
  return {out, std::to_chars(out, out + most_number_bytes, value == 0 ? 0.0 : value, std::chars_format::fixed).ptr};
}

/// The digits that were meant: `0.103` for 0.10299999999999999, and `0.3` for a sum that gave 0.30000000000000004.
std::string_view number_text(std::string_view saved, const Type& wanted, Arena& arena) {
  if (wanted.is(Kind::Float)) return saved;
  if (saved.size() <= sure_digits && wanted.is_number()) [[likely]]
    return saved;
  if (std::ranges::all_of(saved.substr(saved.starts_with('-')), is_digit)) return saved;
  const std::optional<double> value = parse_double(saved);
  if (!value) return saved;
  char* out = arena.reserve(most_number_bytes);
  std::string_view plain = print_plain(out, *value);
  if (plain.size() > sure_digits && places(plain) > static_cast<size_t>(wanted.scale()) &&
      significant_digits(plain) > sure_digits) {
    char buffer[most_number_bytes];
    const char* end =
        std::to_chars(buffer, std::end(buffer), *value, std::chars_format::scientific, sure_digits - 1).ptr;
    const std::string_view rounded = print_plain(buffer, parse_double({buffer, end}).value_or(*value));
    // Unless a type asks for fewer places, only a run of zeros or nines marks the last digits as noise.
    if (wanted.is_number() || significant_digits(rounded) + 3 <= sure_digits)
      plain = {out, rounded.copy(out, rounded.size())};
  }
  return arena.keep(out + plain.size());
}

CellText zero_padded(std::string_view digits, size_t width, Arena& arena) {
  if (digits.size() >= width || !std::ranges::all_of(digits, is_digit)) return {digits, Kind::Float};
  char* out = std::fill_n(arena.reserve(width), width - digits.size(), '0');
  return {arena.keep(print_text(out, digits)), Kind::Text};
}

Kind kind_of_moment(int64_t millis, Shows shows, Kind wanted, bool from_1904) {
  const bool is_first_day = millis >= 0 && millis < millis_per_day;
  const bool shows_date = shows == Shows::Date || shows == Shows::DateTime;
  if (is_first_day && wanted == Kind::Time) return Kind::Time;
  if (shows == Shows::Elapsed || (wanted == Kind::Duration && !shows_date)) return Kind::Duration;
  if (is_first_day && (shows == Shows::Time || !from_1904)) return Kind::Time;
  return shows != Shows::DateTime && millis % millis_per_day == 0 ? Kind::Date : Kind::DateTime;
}

std::optional<CellText> moment_text(const Cell& cell, Kind wanted, bool from_1904, Arena& arena) {
  const std::optional<double> serial = parse_double(cell.value);
  if (!serial || std::abs(*serial) > 4e6) return std::nullopt;
  const int64_t millis = std::llround(*serial * millis_per_day);
  const Kind kind = kind_of_moment(millis, cell.format.shows, wanted, from_1904);
  char* out = arena.reserve(most_printed_bytes);
  if (kind == Kind::Time) return CellText{arena.keep(print_time(out, millis * 1000)), kind};
  if (kind == Kind::Duration) return CellText{arena.keep(print_duration(out, millis * 1000)), kind};
  // Excel counts a 29 February 1900, which never was, as its day 60.
  const int64_t day = floor_div(millis, millis_per_day);
  if (!from_1904 && day == 60) return CellText{arena.copy("1900-02-29"), Kind::Text};
  const int64_t origin = from_1904 ? days_from_1904 : days_from_1900 - (day > 0 && day < 60);
  if (!day_in_range(day - origin)) return std::nullopt;
  out =
      kind == Kind::Date ? print_date(out, day - origin) : print_datetime(out, millis * 1000 - origin * micros_per_day);
  return CellText{arena.keep(out), kind};
}

}  // namespace

CellText text_of(const Cell& cell, const Type& wanted, bool from_1904, Arena& arena) {
  if (cell.holds == Cell::Holds::Bool)
    return {arena.keep(print_bool(arena.reserve(5), cell.value != "0" && cell.value != "false")), Kind::Bool};
  if (cell.holds == Cell::Holds::IsoDate)
    return {cell.value, !cell.value.contains(':')  ? Kind::Date
                        : cell.value.contains('T') ? Kind::DateTime
                                                   : Kind::Time};
  if (cell.holds != Cell::Holds::Number) return {cell.value, Kind::Text};
  const bool wants_time = wanted.kind() >= Kind::Date && wanted.kind() <= Kind::Duration;
  if (cell.format.shows != Shows::Number || (wants_time && !wanted.options().has("format")))
    if (const auto moment = moment_text(cell, wanted.kind(), from_1904, arena)) return *moment;
  const std::string_view number = number_text(cell.value, wanted, arena);
  if (cell.format.zero_padded_width && !wanted.is_number())
    return zero_padded(number, cell.format.zero_padded_width, arena);
  return {number, wants_time ? Kind::Text : Kind::Float};
}

}  // namespace tenon::formats::xlsx
