#include "sql/dialect.h"

namespace tenon::sql {
namespace {

/// In 1.5, that optimizer breaks on some plans with a `distinct`.
constexpr std::string_view preamble = "SET disabled_optimizers = 'top_n_window_elimination';\n";

constexpr Code beyond = codes::beyond_engine;

constexpr Rule rules[] = {
    {"@big", "CAST($1 AS HUGEINT)"},
    {"@decimal_literal", "CAST('#1' AS DECIMAL(38, $2))"},
    {"@bytes_literal", "unhex($1)"},
    {"@fence", "OFFSET 0"},
    {"@or_raise", "CASE WHEN $2 IS NULL THEN $1 ELSE error($2) END"},
    {"null(bytes)", "CAST(NULL AS BLOB)"},
    {"read(timestamp)", "@datetime(epoch_us($1))"},
    {"read(time)", "epoch_us($1)"},
    {"write(timestamp)", "CAST(@text($1) || '+00' AS TIMESTAMPTZ)"},
    {"write(time)", "TIME '00:00:00' + to_microseconds($1)"},

    {"@csv_view",
     "CREATE OR REPLACE TEMPORARY VIEW #1 AS\nFROM read_csv($2, delim = $3, header = true, skip = 0, quote = '\"', "
     "escape = '\"', comment = '',\n  all_varchar = true, allow_quoted_nulls = false, hive_partitioning = false)"},
    {"@jsonl_view",
     "CREATE OR REPLACE TEMPORARY VIEW #1 AS\nFROM read_ndjson_objects($2, hive_partitioning = false) AS lines(line)"},
    {"@has_cells", "coalesce(*COLUMNS(*)) >= ''"},
    {"@json_root", "line"},
    {"@json_member", "$1 -> $3"},
    {"@json_text", "$1 ->> '$'"},
    {"@json_is_object", "json_type($1) = 'OBJECT'"},
    {"@json_is_not_object", "json_type($1) NOT IN ('OBJECT', 'NULL')"},
    // It reads a fraction as a float, and forgets how it was written.
    {"json_scalar(text)", "@json_text($1)", {{beyond, "json_type($1) NOT IN ('VARCHAR', 'NULL')"}}},
    {"json_scalar(decimal)", "@json_text($1)", {{beyond, "json_type($1) = 'DOUBLE' AND length(@json_text($1)) > 16"}}},
    {"json_scalar(any)", "@json_text($1)"},
    {"@file_order", "row_number() OVER ()"},
    {"@write_csv", "COPY (\n#1\n) TO $2 (FORMAT csv, DELIMITER $3, HEADER $4, USE_TMP_FILE true)"},
    {"@write_lines", "COPY (\n#1\n) TO $2 (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', USE_TMP_FILE true)"},

    {"@div", "$1 // $2"},
    {"widen(decimal, int)", "@decimal($1, $2)"},
    {"quotient(any, any)", "$1 // $2"},
    {"float(decimal)", "@float(@text($1))"},
    {"spell(float)", "@text($1)", {{beyond, "NOT isfinite($1)"}}},
    {"int(text)",
     "@int($1)",
     {{codes::invalid_number, "@is_word($1)"},
      {beyond, "NOT @has_shape($1, -?[0-9]+) OR (try_cast($1 AS BIGINT) IS NULL AND $1 IS NOT NULL)"}}},

    {"@concat_ws", "concat_ws($1)"},
    {"@has_shape", "regexp_full_match($1, '#2')"},
    {"@byte_count", "strlen($1)"},
    {"trim(text)", R"(regexp_replace($1, '^[\t-\r\x85\pZ]+|[\t-\r\x85\pZ]+$', '', 'g'))"},
    {"ltrim(text)", R"(regexp_replace($1, '^[\t-\r\x85\pZ]+', ''))"},
    {"rtrim(text)", R"(regexp_replace($1, '[\t-\r\x85\pZ]+$', ''))"},
    {"translate(text, text, text)", "translate($1, $2, $3)"},
    {"reverse(text)", "reverse($1)", {{beyond, "@is_foreign($1)"}}},
    // It maps one character to one. The guards have those that Unicode maps to several, or by what stands beside them.
    {"upper(text)",
     "upper(replace($1, 'ß', 'SS'))",
     {{beyond, R"(regexp_matches($1, '[ŉǰΐΰև\x{1E96}-\x{1E9A}\x{1F50}-\x{1FFC}\x{FB00}-\x{FB17}]'))"}}},
    {"lower(text)", "lower(replace($1, 'İ', 'i' || chr(775)))", {{beyond, "contains($1, 'Σ')"}}},
    {"normalize(text)", "nfc_normalize($1)"},
    {"normalize(text, 'NFC')", "nfc_normalize($1)"},
    {"matches(text, text)", "regexp_matches($1, $2)"},
    {"regex_extract(text, text)", "CASE WHEN regexp_matches($1, $2) THEN regexp_extract($1, $2) END"},
    {"regex_extract(text, text, natural)",
     "CASE WHEN regexp_matches($1, $2) THEN regexp_extract($1, $2, $3) END",
     {{beyond, "regexp_matches($1, $2) AND regexp_extract($1, $2, $3) = ''"}}},
    {"json_string(text)", "@text(to_json($1))", {{beyond, R"(regexp_matches($1, '[\x0B\x0E\x0F\x1A-\x1F]'))"}}},

    {"@bytes", "encode($1)"},
    {"@from_hex", "unhex($1)"},
    {"@base64", "to_base64($1)"},
    {"@from_base64", "from_base64($1)"},
    {"@sha256", "sha256($1)"},
    {"url_encode(text)", "url_encode($1)"},
    {"uuid()", "@text(uuid())"},

    {"@now", "@datetime(epoch_us(now()))"},
    {"@micros", "epoch_us($1)"},
    {"@datetime", "make_timestamp(@int($1))"},
    {"@add_months", "@date_of($1 + to_months(@small($2)))"},
    {"text(date)", "@text($1)"},
};

}  // namespace

const Dialect& duckdb_dialect() {
  static constexpr Dialect dialect{
      .name = "duckdb", .title = "DuckDB", .quote_text = quote_standard_text, .preamble = preamble, .rules = rules};
  return dialect;
}

}  // namespace tenon::sql
