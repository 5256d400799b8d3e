#include "formats/xlsx/number_format.h"

#include <algorithm>
#include <string>

#include "values/utf8.h"

namespace tenon::formats::xlsx {

NumberFormat NumberFormat::of_code(std::string_view code) {
  constexpr size_t npos = std::string_view::npos;
  if (code.size() > 1 && code.size() <= 32 && code.find_first_not_of('0') == npos)
    return {.zero_padded_width = static_cast<uint8_t>(code.size())};
  // The letters of the first section, less those in quotes, in brackets or after an escape.
  std::string letters;
  for (size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
    if (code[at] == '"' || code[at] == '[') {
      const size_t end = std::min(code.find(code[at] == '"' ? '"' : ']', at + 1), code.size());
      const std::string_view inside = code.substr(at + 1, end - at - 1);
      if (code[at] == '[' && !inside.empty() && inside.find_first_not_of("hHmMsS") == npos) return {Shows::Elapsed};
      at = end;
    } else if (code[at] == '\\' || code[at] == '_' || code[at] == '*') {
      ++at;
    } else {
      letters += ascii_lower(code[at]);
    }
  }
  if (letters.contains("general") || letters.contains('#')) return {};
  const bool has_time = letters.find_first_of("hs") != npos;
  if (letters.find_first_of("yd") != npos) return {has_time ? Shows::DateTime : Shows::Date};
  return {has_time ? Shows::Time : letters.contains('m') ? Shows::Date : Shows::Number};
}

NumberFormat NumberFormat::built_in(uint32_t id) {
  const auto within = [id](uint32_t first, uint32_t last) { return id >= first && id <= last; };
  if (id == 22 || id == 77) return {Shows::DateTime};
  if (id == 46 || id == 79) return {Shows::Elapsed};
  if (within(18, 21) || within(32, 33) || within(45, 47) || within(75, 80)) return {Shows::Time};
  // From 27 on they are East Asian or Thai, and some are a date in one language and a time in another.
  if (within(14, 17) || within(27, 36) || within(50, 58) || within(71, 81)) return {Shows::Date};
  return {};
}

}  // namespace tenon::formats::xlsx
