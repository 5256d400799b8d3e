#include "formats/xlsx/cell_range.h"

#include <charconv>

#include "values/utf8.h"

namespace tenon::formats::xlsx {
namespace {

bool read_corner(std::string_view text, uint32_t& column, int64_t& row) {
  if (text.empty()) return false;
  column = take_column(text).value_or(column);
  if (text.empty()) return true;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), row);
  return error == std::errc() && end == text.end() && row >= 1;
}

}  // namespace

std::optional<uint32_t> take_column(std::string_view& reference) {
  uint32_t number = 0;
  size_t size = 0;
  for (; size < reference.size() && number <= most_columns; ++size) {
    const char letter = ascii_lower(reference[size]);
    if (letter < 'a' || letter > 'z') break;
    number = number * 26 + static_cast<uint32_t>(letter - 'a' + 1);
  }
  if (number == 0 || number > most_columns) return std::nullopt;
  reference.remove_prefix(size);
  return number - 1;
}

std::optional<CellRange> CellRange::parse(std::string_view text) {
  std::string plain(text);
  std::erase(plain, '$');
  const size_t colon = plain.find(':');
  CellRange range;
  if (!read_corner(plain.substr(0, colon), range.first_column, range.first_row)) return std::nullopt;
  if (colon != std::string::npos && !read_corner(plain.substr(colon + 1), range.last_column, range.last_row))
    return std::nullopt;
  if (range.first_column > range.last_column || range.first_row > range.last_row) return std::nullopt;
  return range;
}

std::string cell_name(uint32_t column, int64_t row) {
  std::string name = std::to_string(row);
  for (uint32_t number = column + 1; number > 0; number = (number - 1) / 26)
    name.insert(name.begin(), static_cast<char>('A' + (number - 1) % 26));
  return name;
}

}  // namespace tenon::formats::xlsx
