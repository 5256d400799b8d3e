#include "sql/dialect.h"

namespace tenon::sql {
namespace {

constexpr Code beyond = codes::beyond_engine;
constexpr Code overflow = codes::overflow;

/// A date is its ISO text, and a datetime is an int of microseconds.
constexpr Rule rules[] = {
    {"@int", "CAST($1 AS INTEGER)"},
    {"@small", "$1"},
    {"@float", "CAST($1 AS REAL)"},
    {"@big", "$1"},
    {"@exact", "$1 COLLATE BINARY"},
    {"@special_float", "!SQLite has no NaN, and no literal for infinity or negative zero"},
    {"@date_literal", "$1"},
    {"@datetime_literal", "$2"},
    {"@time_as_text", "replace(rtrim($1, 'Z'), 'T', ' ')"},
    {"@fence", "LIMIT -1 OFFSET 0"},
    {"@or_raise", "CASE WHEN $2 IS NULL THEN $1 ELSE json_extract('{}', $2) END"},
    {"@upsert", "ON CONFLICT ($1) DO #2"},
    {"null(any)", "NULL"},
    {"@units", "@int(round($1 * 1e#2))"},
    {"read(int)", "$1", {{codes::invalid_number, "typeof($1) NOT IN ('integer', 'null')"}}},
    {"read(float)", "@float($1)", {{codes::invalid_number, "typeof($1) IN ('text', 'blob')"}}},
    {"read(decimal, int, int)",
     "@units($1, $2)",
     {{beyond, "NOT (abs($1 * 1e0) < 1#3 AND @units($1, $2) / 1e#2 = +$1)"}}},
    {"read_wide(decimal, int, int)",
     "@units($1, $2)",
     {{beyond, "NOT (abs($1 * 1e#2) < 1e15 AND @units($1, $2) / 1e#2 = +$1)"}}},
    {"read(bool)", "$1", {{beyond, "+$1 NOT IN (0, 1)"}}},
    {"read(date)", "$1", {{beyond, "date($1, '+0 days') IS NOT +$1 OR $1 < '0001-01-01'"}}},
    {"read(datetime)", "!it is read as text"},

    // An int that overflows becomes a float.
    {"@outside_int", "typeof($1) = 'real'"},
    // Its own sum fails as soon as a part of the total overflows.
    {"@sum", "sum($1 / 4294967296)#2 * 4294967296 + sum($1 % 4294967296)#2"},
    {"+(int, int)", "$1 + $2", {{overflow, "@outside_int($1 + $2)"}}},
    {"-(int, int)", "$1 - $2", {{overflow, "@outside_int($1 - $2)"}}},
    {"*(int, int)", "$1 * $2", {{overflow, "@outside_int($1 * $2)"}}},
    {"widen(any, int)", "$1"},
    {"quotient(any, any)", "$1 / $2"},
    {"negate(decimal)", "0 - $1", {{beyond, "$1 < -9223372036854775807"}}},
    {"abs(decimal)", "abs($1)", {{beyond, "$1 < -9223372036854775807"}}},
    {"spell(decimal, int, int)",
     "CASE WHEN $1 < 0 THEN '-' ELSE '' END || abs($1 / $3) || '.' || @zero_pad(abs($1 % $3), $2)"},
    {"int(text)",
     "@int($1)",
     {{codes::invalid_number, "$1 GLOB '*[a-df-zA-DF-Z]*'"}, {beyond, "@exact(@text(@int($1))) <> $1"}}},
    {"float(text)", "!SQLite may read the last digit of a float differently"},
    {"decimal(text, text, int)", "!SQLite has no decimals to read text into"},
    {"@differs", "$1 IS NOT $2"},
    {"@least", "coalesce(min($1, $2), $1, $2)"},
    {"@greatest", "coalesce(max($1, $2), $1, $2)"},

    {"@has_shape", "$1 GLOB '#2'"},
    {"@repeat", "replace(hex(zeroblob($2)), '00', $1)"},
    {"@zero_pad", "substr('000000000000000000' || $1, -$2)"},
    {"@byte_count", "length(@bytes($1))"},
    {"@spaces",
     "char(32, 9, 10, 11, 12, 13, 133, 160, 5760, 8192, 8193, 8194, 8195, 8196, 8197, 8198, 8199, 8200, 8201, 8202, "
     "8232, 8233, 8239, 8287, 12288)"},
    {"length(bytes)", "length($1)"},
    {"replace(text, text, text)", "CASE WHEN $3 IS NOT NULL THEN replace($1, $2, $3) END"},
    {"json_string(text)", "CASE WHEN $1 IS NOT NULL THEN '' || json_quote('' || $1) END"},

    {"@bytes", "CAST($1 AS BLOB)"},
    {"@hex", "CASE WHEN $1 IS NOT NULL THEN lower(hex($1)) END"},
    {"hex(int)", "CASE WHEN $1 IS NOT NULL THEN printf('%x', $1) END"},
    {"md5(any)", "!SQLite has no digests"},

    {"@now", "@int((julianday('now') - 2440587.5) * 86400000) * 1000"},
    {"@year", "@int(substr($1, 1, 4))"},
    {"@month", "@int(substr($1, 6, 2))"},
    {"@day", "@int(substr($1, 9, 2))"},
    {"@days", "unixepoch($1) / 86400"},
    {"@date", "date($1 * 86400, 'unixepoch')"},
    {"@date_of", "@date(($1 + 62135596800000000) / 86400000000 - 719162)"},
    {"@micros", "$1"},
    {"@datetime", "$1"},
    {"@make_date", "@zero_pad($1, 4) || '-' || @zero_pad($2, 2) || '-' || @zero_pad($3, 2)"},
    {"@in_month", "@make_date($1 / 12, $1 % 12 + 1, min($2, @last_day($1 / 12, $1 % 12 + 1)))"},
    {"@add_months", "@in_month(@year($1) * 12 + @month($1) - 1 + $2, @day($1))"},
    {"text(date)", "$1"},
};

}  // namespace

const Dialect& sqlite_dialect() {
  static constexpr Dialect dialect{.name = "sqlite",
                                   .title = "SQLite",
                                   .quote_text = quote_standard_text,
                                   .exact_digits = 18,
                                   .counts_units = true,
                                   .has_loose_types = true,
                                   .rules = rules};
  return dialect;
}

}  // namespace tenon::sql
