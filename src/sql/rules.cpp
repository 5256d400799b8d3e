#include "sql/rules.h"

#include <fmt/format.h>
#include <algorithm>
#include <cctype>

#include "sql/refusal.h"

namespace tenon::sql {
namespace {

bool is_word_byte(char byte) { return std::isalnum(static_cast<uint8_t>(byte)) || byte == '_'; }

/// Takes what comes before the separator off the text.
std::string_view take_until(std::string_view& text, std::string_view separator) {
  const size_t end = std::min(text.find(separator), text.size());
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(std::min(end + separator.size(), text.size()));
  return taken;
}

bool fits_constant(std::string_view choice, const Value& value) {
  constexpr int64_t largest = 100'000;
  if (value.type().is(Kind::Int)) {
    return value.as_int() <= largest &&
           ((choice == "natural" && value.as_int() >= 0) || (choice == "positive" && value.as_int() > 0));
  }
  if (!value.type().is(Kind::Text)) return false;
  if (choice == "character") return value.as_text().size() == 1;
  return choice == fmt::format("'{}'", value.as_text());
}

bool fits(std::string_view pattern, const Term& operand) {
  const std::string_view parameter = pattern.contains(':') ? take_until(pattern, ":") : "";
  if (parameter != operand.parameter) return false;
  while (!pattern.empty()) {
    const std::string_view choice = take_until(pattern, "|");
    if (choice == "any" || choice == kind_name(operand.kind())) return true;
    if (operand.is_known() && fits_constant(choice, operand.constant)) return true;
  }
  return false;
}

bool fits(const Rule& rule, std::string_view name, std::span<const Term> operands) {
  std::string_view patterns = rule.signature;
  if (take_until(patterns, "(") != name) return false;
  patterns = take_until(patterns, ")");
  for (const Term& operand : operands)
    if (!fits(take_until(patterns, ", "), operand)) return false;
  return patterns.empty();
}

/// Takes `(a, b)` off the pattern.
std::vector<std::string_view> take_arguments(std::string_view& pattern) {
  std::vector<std::string_view> arguments;
  if (!pattern.starts_with('(')) return arguments;
  bool quoted = false;
  size_t begin = 1;
  for (size_t at = 0, depth = 0;; ++at) {
    const char byte = pattern.at(at);
    quoted ^= byte == '\'';
    if (quoted) continue;
    depth += (byte == '(') - (byte == ')');
    if (depth == 0 || (depth == 1 && pattern.substr(at).starts_with(", "))) {
      arguments.push_back(pattern.substr(begin, at - begin));
      begin = at + 2;
    }
    if (depth > 0) continue;
    pattern.remove_prefix(at + 1);
    return arguments;
  }
}

/// Whether SQL between these two needs no brackets.
bool is_set_apart(std::string_view before, std::string_view after) {
  const auto ends_with = [&](std::string_view end) { return before.ends_with(end); };
  const auto starts_with = [&](std::string_view start) { return after.starts_with(start); };
  static constexpr std::string_view openers[] = {"(", ", ", "WHEN ", "THEN ", "ELSE "};
  static constexpr std::string_view closers[] = {")", ",", " AS ", " THEN", " WHEN", " ELSE", " END"};
  return (before.empty() || std::ranges::any_of(openers, ends_with)) &&
         (after.empty() || std::ranges::any_of(closers, starts_with));
}

std::string expand_macro(const Dialect& dialect, std::string_view& pattern, std::span<const std::string> operands) {
  const size_t length = std::find_if_not(pattern.begin() + 1, pattern.end(), is_word_byte) - pattern.begin();
  const Rule* macro = find_rule(dialect, pattern.substr(0, length));
  if (!macro) throw Refusal{fmt::format("{} has nothing with the same meaning", dialect.title)};
  pattern.remove_prefix(length);
  std::vector<std::string> arguments;
  for (const std::string_view argument : take_arguments(pattern))
    arguments.push_back(expand(dialect, argument, operands));
  return expand(dialect, macro->sql, arguments);
}

}  // namespace

const Rule* find_rule(const Dialect& dialect, std::string_view name, std::span<const Term> operands) {
  for (const std::span<const Rule> rules : {dialect.rules, standard_rules()}) {
    for (const Rule& rule : rules)
      if (fits(rule, name, operands)) return &rule;
  }
  return nullptr;
}

std::string expand(const Dialect& dialect, std::string_view pattern, std::span<const std::string> operands) {
  if (pattern.starts_with('!')) throw Refusal{std::string(pattern.substr(1))};
  std::string sql;
  while (!pattern.empty()) {
    const char mark = pattern[0];
    std::string piece;
    if ((mark == '$' || mark == '#') && pattern.size() > 1 && std::isdigit(static_cast<uint8_t>(pattern[1]))) {
      piece = operands[pattern[1] - '1'];
      pattern.remove_prefix(2);
    } else if (mark == '@') {
      piece = expand_macro(dialect, pattern, operands);
    } else {
      sql += mark;
      pattern.remove_prefix(1);
      continue;
    }
    sql += mark == '#' || is_set_apart(sql, pattern) ? piece : bracketed(piece);
  }
  return sql;
}

std::string bracketed(const std::string& sql) {
  // A backslash or a comment could hide a quote or a bracket.
  bool is_single = !sql.contains("\\'") && !sql.contains("/*") && !sql.contains("--");
  bool quoted = false;
  int depth = 0;
  for (const char byte : sql) {
    quoted ^= byte == '\'';
    if (quoted || byte == '\'') continue;
    depth += (byte == '(') - (byte == ')');
    is_single &= depth > 0 || byte == ')' || byte == '.' || is_word_byte(byte);
  }
  return is_single ? sql : "(" + sql + ")";
}

void for_each_word(std::string_view sql, const std::function<void(std::string_view)>& visit) {
  for (auto at = sql.begin(); (at = std::find_if(at, sql.end(), is_word_byte)) != sql.end();) {
    const auto end = std::find_if_not(at, sql.end(), is_word_byte);
    visit({at, end});
    at = end;
  }
}

}  // namespace tenon::sql
