#include "sql/dialect.h"

namespace tenon::sql {
namespace {

/// What a backslash means depends on the session's `sql_mode`, so none is written.
std::string quote_text(std::string_view text) {
  if (!text.contains('\\') && !has_control_characters(text)) return quote_standard_text(text);
  return "_utf8mb4 X'" + hex_digits(text) + "'";
}

constexpr Code beyond = codes::beyond_engine;

constexpr Rule rules[] = {
    {"@int", "CAST($1 AS SIGNED)"},
    {"@small", "$1"},
    {"@decimal", "CAST($1 AS DECIMAL(65, $2))"},
    {"@text", "CONVERT($1 USING utf8mb4)"},
    {"@exact", "$1 COLLATE utf8mb4_nopad_bin"},
    {"@special_float", "!MariaDB has no NaN, infinity or negative zero"},
    {"@decimal_literal", "CAST($1 AS DECIMAL(38, $2))"},
    {"@bytes_literal", "unhex($1)"},
    {"@fence", "LIMIT 18446744073709551615"},
    {"@ascending", "$1 IS NULL, $1"},
    {"@descending", "$1 DESC"},
    {"@full_join", "!MariaDB has no full join"},
    // It would remember a subquery's answer, and give it for any text that the column's collation calls equal.
    {"@on_text", "#1 AND rand() < 2"},
    // It has no function that raises an error of one's own.
    {"@or_raise", "CASE WHEN $2 IS NULL THEN $1 WHEN exp(710 + length($2)) = 0 THEN NULL END"},
    {"null(bool)", "@int(NULL)"},
    {"read(text)", "@text($1)"},
    {"read(bool)", "$1", {{codes::invalid_value, "$1 NOT IN (0, 1)"}}},
    {"read(date|datetime)", "$1", {{codes::invalid_time, "year($1) * month($1) * day($1) = 0"}}},
    {"read(time)",
     "@int(time_to_sec($1) * 1000000)",
     {{codes::invalid_time, "$1 < TIME '00:00:00' OR $1 >= TIME '24:00:00'"}}},
    {"write(time)", "sec_to_time($1 * 0.000001)"},
    {"sort_key(bytes)", "!MariaDB sorts and groups long values by their start only"},
    {"sort_key(text)", "@exact($1)", {{beyond, "char_length($1) > 255"}}},

    {"@differs", "NOT ($1 <=> $2)"},
    {"@least", "coalesce(least($1, $2), $1, $2)"},
    {"@greatest", "coalesce(greatest($1, $2), $1, $2)"},
    {"@div", "$1 DIV $2"},
    {"quotient(any, any)", "truncate(($1 - $1 % $2) / $2, 0)"},
    {"has_bits(int, int)", "@int($1 & $2) = $2"},
    {"set_bits(int, int)", "@int($1 | $2)"},
    {"clear_bits(int, int)", "@int($1 & ~$2)"},

    {"@length", "char_length($1)"},
    {"@concat", "concat($1, $2)"},
    {"@concat_all", "concat($1)"},
    {"@concat_ws", "concat_ws($1)"},
    {"@has_shape", "@exact($1) REGEXP '^(#2)$'"},
    // Its white space also has U+180E.
    {"trim(text)", "regexp_replace($1, '^[^[:^space:]\u180E]+|[^[:^space:]\u180E]+$', '')"},
    {"ltrim(text)", "regexp_replace($1, '^[^[:^space:]\u180E]+', '')"},
    {"rtrim(text)", "regexp_replace($1, '[^[:^space:]\u180E]+$', '')"},
    {"trim(text, character)", "trim(BOTH $2 FROM $1)"},
    {"ltrim(text, character)", "trim(LEADING $2 FROM $1)"},
    {"rtrim(text, character)", "trim(TRAILING $2 FROM $1)"},
    {"trim(text, text)", "!MariaDB trims only one constant character"},
    {"ltrim(text, text)", "!MariaDB trims only one constant character"},
    {"rtrim(text, text)", "!MariaDB trims only one constant character"},
    {"reverse(text)", "reverse($1)"},
    {"matches(text, text)", "!MariaDB says that nothing matches when a search takes too long"},

    {"@bytes", "CAST($1 AS BINARY)"},
    {"@hex", "@text(lower(hex($1)))"},
    {"@from_hex", "unhex($1)"},
    {"@base64", "@text(replace(to_base64($1), char(10 USING ascii), ''))"},
    {"@from_base64", "from_base64($1)"},
    {"@sha256", "@text(sha2($1, 256))"},

    {"@now", "utc_timestamp(6)"},
    {"@days", "datediff($1, DATE '1970-01-01')"},
    {"@date", "DATE '1970-01-01' + INTERVAL $1 DAY"},
    {"@micros", "timestampdiff(MICROSECOND, TIMESTAMP '1970-01-01 00:00:00', $1)"},
    {"@datetime", "TIMESTAMP '1970-01-01 00:00:00' + INTERVAL $1 MICROSECOND"},
    {"@make_date", "CAST(concat(@zero_pad($1, 4), '-', $2, '-', $3) AS DATE)"},
    {"@add_months", "$1 + INTERVAL $2 MONTH"},
};

}  // namespace

const Dialect& mariadb_dialect() {
  static constexpr Dialect dialect{.name = "mariadb",
                                   .title = "MariaDB",
                                   .name_quote = '`',
                                   .quote_text = quote_text,
                                   .exact_digits = 60,
                                   .most_layers = 60,
                                   .rules = rules};
  return dialect;
}

}  // namespace tenon::sql
