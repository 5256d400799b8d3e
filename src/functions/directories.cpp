#include <algorithm>

#include "functions/catalog.h"
#include "functions/distinguished_name.h"
#include "simd/scan.h"
#include "values/utf8.h"

namespace tenon::functions {
namespace {

Text make_dn(Row& row, Text attribute, Text value, Text parent) {
  if (!is_attribute_name(attribute)) {
    return row.fail(codes::invalid_argument, "{} is not the name of an attribute", quote_value(attribute));
  }
  char* out = row.arena.reserve(attribute.size() + 3 * value.size() + parent.size() + 2);
  out = std::ranges::copy(attribute, out).out;
  *out++ = '=';
  out = escape_dn_value(out, value);
  if (!parent.empty()) *out++ = ',';
  return row.arena.keep(std::ranges::copy(parent, out).out);
}

Text skip_spaces(Text text) { return text.substr(std::min(text.find_first_not_of(' '), text.size())); }

/// Takes the first RDN off `dn`, and gives its first value as it is spelled, or nothing if it is not an RDN.
std::optional<Text> take_rdn(Text& dn) {
  const Text rdn = dn.substr(0, find_mark(dn, ','));
  dn = skip_spaces(dn.substr(std::min(rdn.size() + 1, dn.size())));
  const size_t equals = rdn.find('=');
  if (equals == Text::npos || !is_attribute_name(trim(rdn.substr(0, equals)))) return std::nullopt;
  const Text value = skip_spaces(rdn.substr(equals + 1));
  return value.substr(0, find_mark(value, '+'));
}

NoValue not_a_dn(Row& row, Text dn) {
  return row.fail(codes::invalid_value, "{} is not a distinguished name", quote_value(dn));
}

Text unescape(Row& row, Text dn, Text spelled) {
  char* end = unescape_dn_value(row.arena.reserve(spelled.size()), spelled);
  if (!end) return not_a_dn(row, dn);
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
