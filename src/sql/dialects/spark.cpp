#include <fmt/format.h>

#include "sql/dialect.h"

namespace tenon::sql {
namespace {

/// `spark-sql` looks for `;` and `${` before it parses, so neither is left as it is.
std::string quote_text(std::string_view text) {
  std::string quoted = "'";
  for (const char byte : text) {
    if (has_control_characters({&byte, 1}) || byte == '\'' || byte == ';' || byte == '$') {
      quoted += fmt::format("\\u{:04x}", byte);
    } else {
      quoted.append(byte == '\\' ? 2 : 1, byte);
    }
  }
  return quoted + "'";
}

constexpr std::string_view preamble = R"(SET spark.sql.ansi.enabled = true;
SET spark.sql.session.timeZone = UTC;
SET spark.sql.decimalOperations.allowPrecisionLoss = false;
SET spark.sql.parser.escapedStringLiterals = false;
SET spark.sql.csv.parser.columnPruning.enabled = false;
SET spark.sql.csv.filterPushdown.enabled = false;
SET spark.sql.json.filterPushdown.enabled = false;
SET spark.sql.icu.caseMappings.enabled = true;
SET spark.sql.constraintPropagation.enabled = false;
)";

constexpr Code beyond = codes::beyond_engine;

constexpr Rule rules[] = {
    {"@text", "CAST($1 AS STRING)"},
    {"@decimal_literal", "#1BD"},
    {"@datetime_literal", "TIMESTAMP_NTZ $1"},
    {"@any_order", "ORDER BY 1"},
    {"@fence", ""},
    {"@or_raise", "CASE WHEN $2 IS NULL THEN $1 ELSE raise_error($2) END"},
    {"null(bytes)", "CAST(NULL AS BINARY)"},
    // No catalogue is asked, so a column may be of another type than its shape says.
    {"read(int)", "@int($1)", {{codes::does_not_fit, "NOT (try_cast($1 AS BIGINT) <=> $1)"}}},
    {"read(float)", "@float($1)"},
    {"read(text)", "@text($1)"},
    {"read(datetime|timestamp)", "CAST($1 AS TIMESTAMP_NTZ)"},
    {"write(timestamp)", "CAST($1 AS TIMESTAMP)"},
    {"write(time)", "!Spark has no type for a time of day"},

    // With a spelling for null that no file has, an empty cell is null and "" is not.
    {"@csv_view", R"(CREATE OR REPLACE TEMPORARY VIEW #1 USING csv OPTIONS (path $2, sep $3,
  header true, enforceSchema false, multiLine true, escape '"', nullValue '\u0001null', mode 'FAILFAST'))"},
    {"@jsonl_view",
     "CREATE OR REPLACE TEMPORARY VIEW #1 (#3)\nUSING json OPTIONS (path $2, mode 'FAILFAST', allowSingleQuotes false, "
     "allowNonNumericNumbers false)"},
    {"@has_cells", "coalesce(*) IS NOT NULL"},
    {"@json_root", ""},
    {"@json_member", "#1#2"},
    {"@json_is_object", "$1 IS NOT NULL"},
    {"json_scalar(any)", "$1"},
    {"@file_order", "struct(input_file_name(), input_file_block_start(), monotonically_increasing_id())"},
    {"@write_csv", R"(INSERT OVERWRITE DIRECTORY $2 USING csv OPTIONS (sep $3, header $4, escape '"',
  ignoreLeadingWhiteSpace false, ignoreTrailingWhiteSpace false)
#1)"},
    {"@write_lines", "INSERT OVERWRITE DIRECTORY $2 USING text\n#1"},

    {"@div", "$1 DIV $2"},
    {"quotient(any, any)", "@big($1 DIV $2)", {{beyond, "abs(@float($1) / @float($2)) > 9e18"}}},
    {"float(decimal)", "@float(@text($1))"},
    {"power(float, float)", "!Java's power may differ in the last digit"},
    {"spell(float)", "@text($1)", {{beyond, "NOT abs($1) <= 1.7976931348623157e308"}}},
    {"int(text)",
     "@int($1)",
     {{codes::invalid_number, "@is_word($1)"},
      {beyond, "NOT @has_shape($1, -?[0-9]+) OR (try_cast($1 AS BIGINT) IS NULL AND $1 IS NOT NULL)"}}},

    {"@concat_ws", "concat_ws($1)"},
    {"@has_shape", R"($1 RLIKE '^(#2)\\z')"},
    {"@spaces", R"(' \t\n\u000b\u000c\r\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009)"
                R"(\u200a\u2028\u2029\u202f\u205f\u3000')"},
    {"@end_of_text", R"(\z)"},
    {"trim(text)", "btrim($1, @spaces)"},
    {"ltrim(text)", "trim(LEADING @spaces FROM $1)"},
    {"rtrim(text)", "trim(TRAILING @spaces FROM $1)"},
    {"trim(text, text)", "btrim($1, $2)"},
    {"ltrim(text, text)", "trim(LEADING $2 FROM $1)"},
    {"rtrim(text, text)", "trim(TRAILING $2 FROM $1)"},
    {"translate(text, text, text)", "translate($1, $2, $3)"},
    {"reverse(text)", "reverse($1)"},
    {"upper(text)", "upper($1)"},
    {"lower(text)", "lower($1)"},
    {"matches(text, text)", "$1 RLIKE $2"},
    {"regex_extract(text, text)", "CASE WHEN $1 RLIKE $2 THEN regexp_extract($1, $2, 0) END"},
    {"regex_extract(text, text, natural)",
     "CASE WHEN $1 RLIKE $2 THEN regexp_extract($1, $2, $3) END",
     {{beyond, "$1 RLIKE $2 AND regexp_extract($1, $2, $3) = ''"}}},
    {"json_string(text)",
     "CASE WHEN $1 IS NOT NULL THEN substr(to_json(array($1)), 2, length(to_json(array($1))) - 2) END",
     {{beyond, R"($1 RLIKE '[\\x0B\\x0E\\x0F\\x1A-\\x1F]')"}}},

    {"@bytes", "CAST($1 AS BINARY)"},
    {"@from_hex", "unhex($1)"},
    {"@base64", R"(replace(base64($1), '\r\n', ''))"},
    {"@from_base64", "unbase64($1)"},
    {"@sha256", "sha2($1, 256)"},
    {"url_encode(text)", "replace(replace(replace(url_encode($1), '+', '%20'), '*', '%2A'), '%7E', '~')"},
    {"uuid()", "uuid()"},

    {"@now", "localtimestamp()"},
    {"@days", "unix_date($1)"},
    {"@date", "date_from_unix_date(@small($1))"},
    {"@micros", "unix_micros(CAST($1 AS TIMESTAMP))"},
    {"@datetime", "CAST(timestamp_micros($1) AS TIMESTAMP_NTZ)"},
    {"@add_months", "add_months($1, @small($2))"},
    {"text(date)", "@text($1)"},
    {"to_zone(timestamp, text)", "convert_timezone('UTC', $2, $1)", {{beyond, "@is_unsettled($1)"}}},
};

}  // namespace

const Dialect& spark_dialect() {
  static constexpr Dialect dialect{.name = "spark",
                                   .title = "Spark",
                                   .name_quote = '`',
                                   .quote_text = quote_text,
                                   .is_distributed = true,
                                   .preamble = preamble,
                                   .rules = rules};
  return dialect;
}

}  // namespace tenon::sql
