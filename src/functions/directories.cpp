#include <algorithm>

#include "functions/catalog.h"
#include "functions/hex.h"
#include "simd/scan.h"
#include "values/digits.h"
#include "values/utf8.h"

// Distinguished names are spelled as RFC 4514 says.
namespace tenon::functions {
namespace {

/// A name such as `cn`, or an OID.
bool is_attribute(Text name) {
  if (name.empty() || name[0] == '-' || name[0] == '.') return false;
  return std::ranges::all_of(name, [numeric = is_digit(name[0])](char byte) {
    return is_digit(byte) ||
           (numeric ? byte == '.' : byte == '-' || (ascii_lower(byte) >= 'a' && ascii_lower(byte) <= 'z'));
  });
}

Text make_dn(Row& row, Text attribute, Text value, Text parent) {
  if (!is_attribute(attribute)) {
    return row.fail(codes::invalid_argument, "{} is not the name of an attribute", quote_value(attribute));
  }
  char* out = row.arena.reserve(attribute.size() + 3 * value.size() + parent.size() + 2);
  out = std::ranges::copy(attribute, out).out;
  *out++ = '=';
  for (size_t at = 0; at < value.size(); ++at) {
    const char byte = value[at];
    const bool control = static_cast<uint8_t>(byte) < ' ';
    const bool at_edge = (at == 0 && byte == '#') || (byte == ' ' && (at == 0 || at + 1 == value.size()));
    const bool special = byte == ',' || byte == '+' || byte == '"' || byte == '\\' || (byte >= ';' && byte <= '>');
    if (control || at_edge || special) *out++ = '\\';
    out = control ? print_upper_hex(out, byte) : std::fill_n(out, 1, byte);
  }
  if (!parent.empty()) *out++ = ',';
  return row.arena.keep(std::ranges::copy(parent, out).out);
}

/// The place of the first `mark` that is not escaped, or the size of the text.
size_t find_mark(Text dn, char mark) {
  size_t at = 0;
  while (at < dn.size() && dn[at] != mark) at += dn[at] == '\\' ? 2 : 1;
  return std::min(at, dn.size());
}

Text skip_spaces(Text text) { return text.substr(std::min(text.find_first_not_of(' '), text.size())); }

/// Takes the first RDN off `dn`, and gives its first value as it is spelled, or nothing if it is not an RDN.
std::optional<Text> take_rdn(Text& dn) {
  const Text rdn = dn.substr(0, find_mark(dn, ','));
  dn = skip_spaces(dn.substr(std::min(rdn.size() + 1, dn.size())));
  const size_t equals = rdn.find('=');
  if (equals == Text::npos || !is_attribute(trim(rdn.substr(0, equals)))) return std::nullopt;
  const Text value = skip_spaces(rdn.substr(equals + 1));
  return value.substr(0, find_mark(value, '+'));
}

NoValue not_a_dn(Row& row, Text dn) {
  return row.fail(codes::invalid_value, "{} is not a distinguished name", quote_value(dn));
}

Text unescape(Row& row, Text dn, Text spelled) {
  char* out = row.arena.reserve(spelled.size());
  char* end = out;  // Spaces at the end count only if they are escaped.
  for (size_t at = 0; at < spelled.size(); ++at) {
    const bool escaped = spelled[at] == '\\';
    if (escaped && ++at == spelled.size()) return not_a_dn(row, dn);
    const int byte = escaped && at + 1 < spelled.size() ? parse_hex(&spelled[at]) : -1;
    *out++ = byte < 0 ? spelled[at] : static_cast<char>(byte);
    if (escaped || spelled[at] != ' ') end = out;
    at += byte >= 0;
  }
  const Text value = row.arena.keep(end);
  if (simd::valid_utf8_prefix(value) < value.size()) return not_a_dn(row, dn);
  return value;
}

Text nth_value(Row& row, Text dn, int64_t n) {
  for (Text rest = dn; n >= 1 && !rest.empty(); --n) {
    const auto value = take_rdn(rest);
    if (!value) return not_a_dn(row, dn);
    if (n == 1) return unescape(row, dn, *value);
  }
  return row.null();
}

Text parent_of(Row& row, Text dn) {
  if (dn.empty()) return row.null();
  Text rest = dn;
  if (!take_rdn(rest)) return not_a_dn(row, dn);
  return rest;
}

}  // namespace

void add_directory_functions(Catalog& catalog) {
  catalog.group("Directories");
  catalog.add(
      R"(rdn(attribute: text, value: text, parent: text = "") -> text)",
      "The distinguished name of an entry below `parent`. The value is escaped, so it cannot name another place.",
      {R"(rdn("cn", "King, Ada", "dc=org") == r'cn=King\, Ada,dc=org')"},
      per_row([](Row& row, Text name, Text value, Text parent) { return make_dn(row, name, value, parent); }));
  catalog.add(
      "rdn_value(dn: text, n: int = 1) -> text",
      "The value of part `n` of a distinguished name, counted from the left, without its escapes. It is null "
      "past the end. Of a part with several values, it gives the first.",
      {R"(rdn_value(r'cn=King\2C Ada,ou=people') == "King, Ada")", R"(rdn_value("cn=a,ou=people", 2) == "people")"},
      per_row([](Row& row, Text dn, int64_t n) { return nth_value(row, dn, n); }));
  catalog.add("parent_dn(dn: text) -> text",
              R"(Without its first part. The parent of a name of one part is `""`, whose own parent is null.)",
              {R"(parent_dn(r'cn=King\, Ada,ou=people,dc=org') == "ou=people,dc=org")"},
              per_row([](Row& row, Text dn) { return parent_of(row, dn); }));
}

}  // namespace tenon::functions
