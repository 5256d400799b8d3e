#include <fmt/format.h>

#include "sql/dialect.h"

namespace tenon::sql {
namespace {

/// An E string reads the same under any `standard_conforming_strings`.
std::string quote_text(std::string_view text) {
  if (!text.contains('\\') && !has_control_characters(text)) return quote_standard_text(text);
  std::string escaped;
  for (const char byte : text) {
    if (has_control_characters({&byte, 1})) {
      escaped += fmt::format("\\x{:02x}", byte);
    } else {
      escaped.append(byte == '\\' ? 2 : 1, byte);
    }
  }
  return "E" + quote_standard_text(escaped);
}

constexpr Code beyond = codes::beyond_engine;

constexpr Rule rules[] = {
    {"@float", "CAST($1 AS double precision)"},
    {"@decimal", "round(CAST($1 AS numeric), $2)"},
    {"@big", "CAST($1 AS numeric)"},
    {"@unrounded", "CAST($1 AS numeric)"},
    {"@exact", R"($1 COLLATE "C")"},
    {"@decimal_literal", "CAST($1 AS numeric)"},
    {"@float_literal", "@float($1)"},
    {"@bytes_literal", "decode($1, 'hex')"},
    {"@fence", "OFFSET 0"},
    {"@or_raise", "CASE WHEN $2 IS NULL THEN $1 WHEN CAST($2 AS integer) = 0 THEN NULL END"},
    {"@full_join_without_keys", "!PostgreSQL has a full join only on an equality"},
    {"@upsert", "ON CONFLICT ($1) DO #2"},
    {"null(bytes)", "CAST(NULL AS bytea)"},
    {"read(decimal, int, int)", "$1", {{codes::invalid_number, "$1 = 'NaN'"}}},
    {"read(date)", "$1", {{codes::invalid_time, "$1 NOT BETWEEN '0001-01-01' AND '9999-12-31'"}}},
    {"read(datetime)", "$1", {{codes::invalid_time, "$1 NOT BETWEEN '0001-01-01' AND '9999-12-31 23:59:59.999999'"}}},
    {"read(timestamp)",
     "$1 AT TIME ZONE 'UTC'",
     {{codes::invalid_time, "$1 NOT BETWEEN '0001-01-01 00:00Z' AND '9999-12-31 23:59:59.999999Z'"}}},
    {"read(time)", "@micros($1)", {{codes::invalid_time, "$1 = '24:00'"}}},
    {"write(timestamp)", "$1 AT TIME ZONE 'UTC'"},
    {"write(time)", "TIME '00:00' + $1 * INTERVAL '1 microsecond'"},

    {"widen(int, int)", "@big($1)"},
    {"quotient(any, any)", "div($1, $2)"},

    {"@concat_ws", "concat_ws($1)"},
    {"@has_shape", "@exact($1) ~ '^(#2)$'"},
    {"@position", "strpos(@exact($1), $2)"},
    {"@spaces", R"(E' \t\n\x0b\f\r\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a)"
                R"(\u2028\u2029\u202f\u205f\u3000')"},
    {"@end_of_text", "$"},
    {"trim(text)", "btrim($1, @spaces)"},
    {"trim(text, text)", "btrim($1, $2)"},
    {"left(text, int)", "left($1, @small($2))"},
    {"right(text, int)", "right($1, @small($2))"},
    {"translate(text, text, text)", "translate($1, $2, $3)"},
    {"reverse(text)", "reverse($1)"},
    {"upper(text)", R"(@exact(upper($1 COLLATE "und-x-icu")))"},
    {"lower(text)", R"(@exact(lower($1 COLLATE "und-x-icu")))"},
    {"title(text)", "initcap(@exact($1))", {{beyond, "@is_foreign($1)"}}},
    {"normalize(text)", "normalize($1, NFC)"},
    {"normalize(text, 'NFC')", "normalize($1, NFC)"},
    {"normalize(text, 'NFD')", "normalize($1, NFD)"},
    {"normalize(text, 'NFKC')", "normalize($1, NFKC)"},
    {"normalize(text, 'NFKD')", "normalize($1, NFKD)"},
    {"matches(text, text)", "@exact($1) ~ $2"},
    {"json_string(text)", "@text(to_json(@text($1)))"},

    {"@bytes", "convert_to($1, 'UTF8')"},
    {"@hex", "encode($1, 'hex')"},
    {"@from_hex", "decode($1, 'hex')"},
    {"@base64", "replace(encode($1, 'base64'), chr(10), '')"},
    {"@from_base64", "decode($1, 'base64')"},
    {"@sha256", "@hex(sha256($1))"},
    {"hex(int)", "to_hex(@int($1))"},
    {"uuid()", "@text(gen_random_uuid())"},

    {"@now", "statement_timestamp() AT TIME ZONE 'UTC'"},
    {"@micros", "@int(extract(epoch FROM $1) * 1000000)"},
    {"@datetime",
     "TIMESTAMP 'epoch' + $1 / 86400000000 * INTERVAL '1 day' + $1 % 86400000000 * INTERVAL '1 microsecond'"},
    {"@add_months", "@date_of($1 + $2 * INTERVAL '1 month')"},
    {"null(datetime|timestamp)", "CAST(NULL AS timestamp)"},
    {"to_zone(timestamp, text)", "$1 AT TIME ZONE 'UTC' AT TIME ZONE $2", {{beyond, "@is_unsettled($1)"}}},
};

}  // namespace

const Dialect& postgres_dialect() {
  static constexpr Dialect dialect{
      .name = "postgres", .title = "PostgreSQL", .quote_text = quote_text, .exact_digits = 1000, .rules = rules};
  return dialect;
}

}  // namespace tenon::sql
