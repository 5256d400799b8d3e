#include "functions/distinguished_name.h"

#include <algorithm>

#include "functions/hex.h"
#include "values/digits.h"
#include "values/utf8.h"

namespace tenon::functions {

bool is_attribute_name(std::string_view name) {
  if (name.empty() || name[0] == '-' || name[0] == '.') return false;
  return std::ranges::all_of(name, [numeric = is_digit(name[0])](char byte) {
    return is_digit(byte) ||
           (numeric ? byte == '.' : byte == '-' || (ascii_lower(byte) >= 'a' && ascii_lower(byte) <= 'z'));
  });
}

size_t find_mark(std::string_view dn, char mark) {
  size_t at = 0;
  while (at < dn.size() && dn[at] != mark) at += dn[at] == '\\' ? 2 : 1;
  return std::min(at, dn.size());
}

char* escape_dn_value(char* out, std::string_view value) {
  for (size_t at = 0; at < value.size(); ++at) {
    const char byte = value[at];
    const bool control = static_cast<uint8_t>(byte) < ' ';
    const bool at_edge = (at == 0 && byte == '#') || (byte == ' ' && (at == 0 || at + 1 == value.size()));
    const bool special = byte == ',' || byte == '+' || byte == '"' || byte == '\\' || (byte >= ';' && byte <= '>');
    if (control || at_edge || special) *out++ = '\\';
    out = control ? print_upper_hex(out, byte) : std::fill_n(out, 1, byte);
  }
  return out;
}

char* unescape_dn_value(char* out, std::string_view spelled) {
  char* end = out;  // Spaces at the end count only if they are escaped.
  for (size_t at = 0; at < spelled.size(); ++at) {
    const bool escaped = spelled[at] == '\\';
    if (escaped && ++at == spelled.size()) return nullptr;
    const int byte = escaped && at + 1 < spelled.size() ? parse_hex(&spelled[at]) : -1;
    *out++ = byte < 0 ? spelled[at] : static_cast<char>(byte);
    if (escaped || spelled[at] != ' ') end = out;
    at += byte >= 0;
  }
  return end;
}

}  // namespace tenon::functions
