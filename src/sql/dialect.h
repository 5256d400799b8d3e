#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sql/codes.h"

namespace tenon::sql {

/// Where the condition is true, Tenon has a bad record with this code. With `beyond_engine`, Tenon may have a result
/// that the engine cannot work out.
struct Guard {
  Code code;
  std::string_view condition;
};

/// How one operation is written.
///
/// The signature is a macro's name, such as `@days`, or an operation with a pattern for each operand:
/// `start_of(date|datetime, 'month')`. A pattern is a kind, `any`, or a constant: a text in quotes, one `character`, or
/// a small int that is `natural` or `positive`. It follows `name:` if the operand is not in its parameter's place.
///
/// In the SQL, `$1` is an operand, in brackets where it needs them, `#1` is one that never gets any, and `@days(…)` is
/// a macro. No SQL may raise an error for a row that its guards let pass. SQL that starts with `!` is the reason why
/// the engine cannot do it.
struct Rule {
  std::string_view signature;
  std::string_view sql;
  Guard guards[3] = {};
};

/// What sets one engine apart from `standard_rules`.
struct Dialect {
  std::string_view name;
  std::string_view title;
  char name_quote = '"';
  /// Spells text as a literal.
  std::string (*quote_text)(std::string_view text) = nullptr;
  /// The digits that its exact arithmetic holds.
  int exact_digits = 38;
  /// It has no decimals, so one is held as an int that counts units of its last place.
  bool counts_units = false;
  /// A column may hold values of any type, whatever is declared.
  bool has_loose_types = false;
  /// Its files are folders of parts, in no order unless one is asked for.
  bool is_distributed = false;
  size_t most_layers = 1000;
  /// Statements that must come first.
  std::string_view preamble;
  std::span<const Rule> rules;
};

std::span<const Rule> standard_rules();
/// In single quotes, which are doubled inside.
std::string quote_standard_text(std::string_view text);
std::string hex_digits(std::string_view bytes);
bool has_control_characters(std::string_view text);

const Dialect& sqlite_dialect();
const Dialect& postgres_dialect();
const Dialect& mariadb_dialect();
const Dialect& duckdb_dialect();
const Dialect& spark_dialect();

std::vector<std::string> dialect_names();
/// Null if there is none.
const Dialect* find_dialect(std::string_view name);

}  // namespace tenon::sql
