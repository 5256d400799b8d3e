#include "sql/composer.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "base/single_line.h"

namespace tenon::sql {
namespace {

constexpr size_t longest_repeated = 32;
/// Parsers limit how deep an expression is, SQLite's to about thirty calls.
constexpr size_t longest_operand = 200;
constexpr size_t longest_inline = 100'000;

std::string excerpt(const Location& at) {
  constexpr size_t longest = 60;
  const std::string text = single_line(at.text());
  const size_t cut = text.size() > longest ? text.rfind(' ', longest) : std::string::npos;
  return cut == std::string::npos ? text : text.substr(0, cut) + " …";
}

std::string describe(Code code, const Dialect& dialect) {
  if (code == codes::beyond_engine)
    return fmt::format("a value that {} cannot treat exactly as Tenon does", dialect.title);
  if (code == codes::does_not_fit) return "a value that does not fit";
  if (code == codes::repeated_value) return "a second match";
  std::string words(code.name);
  std::ranges::replace(words, '_', ' ');
  return words;
}

size_t count_uses(const Rule& rule, size_t operand, bool guarded) {
  const std::string mark = fmt::format("${}", operand + 1);
  const auto count = [&](std::string_view pattern) {
    size_t found = 0;
    for (size_t at = 0; (at = pattern.find(mark, at)) != std::string_view::npos; ++at) ++found;
    // A macro may repeat its argument.
    return found * (pattern.contains('@') && !pattern.starts_with("@exact") ? 2 : 1);
  };
  size_t uses = count(rule.sql);
  for (const Guard& guard : rule.guards) uses += guarded ? 2 * count(guard.condition) : 0;
  return uses;
}

}  // namespace

std::string Composer::format(std::string_view pattern, const std::vector<std::string>& operands) const try {
  return expand(dialect, pattern, operands);
} catch (const Refusal& refusal) {
  refuse(refusal.reason);
}

std::string Composer::quote_name(std::string_view name) const {
  if (has_control_characters(name) || (dialect.is_distributed && (name.contains(';') || name.contains("${")))) {
    refuse(fmt::format("{} cannot spell the name {}", dialect.title, quote_value(name)));
  }
  std::string quoted(1, dialect.name_quote);
  for (const char byte : name) quoted.append(byte == dialect.name_quote ? 2 : 1, byte);
  return quoted + dialect.name_quote;
}

std::string Composer::concatenate(std::vector<std::string> pieces) const {
  if (has("@concat_all")) return format("@concat_all($1)", {fmt::format("{}", fmt::join(pieces, ", "))});
  std::ranges::transform(pieces, pieces.begin(), bracketed);
  return fmt::format("{}", fmt::join(pieces, " || "));
}

bool Composer::has(std::string_view name, const std::vector<Term>& operands) const {
  const Rule* rule = find_rule(dialect, name, operands);
  return rule && !rule->sql.starts_with('!');
}

void Composer::refuse(std::string reason) const { throw Refusal{std::move(reason), at}; }

Term Composer::apply(std::string_view name, std::vector<Term> operands, const Type& result, bool guarded) {
  const Rule* rule = find_rule(dialect, name, operands);
  if (!rule) {
    std::vector<std::string> kinds;
    for (const Term& operand : operands) {
      kinds.push_back(
          fmt::format("{}{}{}", operand.parameter, operand.parameter.empty() ? "" : ": ", kind_name(operand.kind())));
    }
    refuse(fmt::format("{} has nothing with the meaning of `{}({})`", dialect.title, name, fmt::join(kinds, ", ")));
  }
  std::vector<std::string> texts;
  for (Term& operand : operands) {
    operand = use(std::move(operand));
    if (operand.type.is_nested()) refuse("SQL cannot work on a whole list or record");
    const bool is_worth_it = count_uses(*rule, texts.size(), guarded) > 1 || operand.sql.size() > longest_operand;
    texts.push_back(is_worth_it && operand.constant.empty() ? share(operand.sql) : operand.sql);
  }
  const std::string value = format(rule->sql, texts);
  std::string cases;
  for (const Guard& guard : rule->guards) {
    if (!guarded || guard.condition.empty()) continue;
    const std::string condition = format(guard.condition, texts);
    std::string exactly = condition;
    // A null operand gives null, and no bad record.
    for (size_t i = 0; guard.code != codes::beyond_engine && texts.size() > 1 && i < texts.size(); ++i) {
      const bool shows_null = guard.condition.contains(fmt::format("${}", i + 1)) && !guard.condition.contains(" OR ");
      if (shows_null || operands[i].never_null) continue;
      exactly = fmt::format("{} AND {} IS NOT NULL", exactly == condition ? bracketed(exactly) : exactly,
                            bracketed(texts[i]));
    }
    // `try` takes away the first guard's hazard, and must not uncover this one.
    if (guard.code == codes::beyond_engine && &guard != rule->guards) {
      exactly = format("$1 AND NOT coalesce($2, FALSE)", {condition, format(rule->guards[0].condition, texts)});
    }
    const bool blames_text = operands[0].kind() == Kind::Text && operands[0].constant.empty();
    add_hazard(guard.code, exactly, blames_text ? texts[0] : "");
    cases += fmt::format(" WHEN {} THEN NULL", condition);
  }
  const bool needs_cases = !cases.empty() && (texts.empty() || value != texts[0]);
  return make_term(result, needs_cases ? fmt::format("CASE{} ELSE {} END", cases, value) : value);
}

Term Composer::use(Term term) {
  if (!term.refusal.empty()) refuse(term.refusal);
  for (Hazard& hazard : std::exchange(term.hazards, {})) hazards.push_back(std::move(hazard));
  return term;
}

std::string Composer::share(const std::string& sql, std::string_view hint) {
  if (sql.size() <= longest_repeated) return sql;
  if (!must_inline && !in_on) return column(sql, hint);
  if (sql.size() > longest_inline) refuse("its SQL would be too long");
  return sql;
}

std::string Composer::column(const std::string& sql, std::string_view hint, bool varies) {
  varying_values += varies;
  return layers.is_column(sql) ? sql : layers.add_column(rows.layer, sql, hint, varies);
}

void Composer::stack(std::string_view hint, std::vector<std::string> clauses) {
  clauses.insert(clauses.begin(), "FROM " + layers[rows.layer].name);
  rows.layer = layers.add({.clauses = std::move(clauses)}, hint);
}

void Composer::add_hazard(Code code, std::string condition, std::string culprit) {
  hazards.push_back({std::move(condition), code,
                     fmt::format("{} in `{}` ({})", describe(code, dialect), excerpt(at), at.to_string()),
                     std::move(culprit)});
}

std::string Composer::unless(Code code, const std::string& condition, const std::string& sql, std::string culprit) {
  add_hazard(code, condition, std::move(culprit));
  return fmt::format("CASE WHEN {} THEN NULL ELSE {} END", condition, sql);
}

Term Composer::when(const std::function<std::string()>& condition, const std::function<Term()>& translate) {
  const size_t first = hazards.size();
  ++branch_depth;
  Term term = translate();
  if (hazards.size() > first) {
    const std::string test = condition();
    for (Hazard& hazard : std::span(hazards).subspan(first)) {
      hazard.condition = must_inline ? format("CASE WHEN $1 THEN $2 END", {test, hazard.condition})
                                     : format("$1 AND $2", {test, hazard.condition});
      if (must_inline) hazard.culprit.clear();
    }
  }
  --branch_depth;
  return term;
}

std::vector<Hazard> Composer::take_catchable(size_t first) {
  const auto stays = [](const Hazard& hazard) { return hazard.is_of_source || hazard.code == codes::beyond_engine; };
  const auto caught = std::stable_partition(hazards.begin() + static_cast<ptrdiff_t>(first), hazards.end(), stays);
  std::vector<Hazard> taken(caught, hazards.end());
  hazards.erase(caught, hazards.end());
  return taken;
}

std::string Composer::message_of(const Hazard& hazard) {
  if (hazard.code == codes::beyond_engine && settings.for_all_values) refuse("there may be " + hazard.message);
  faults.emplace_back(hazard.code, hazard.message);
  const std::string text = fmt::format("{}: {}", hazard.code.id, hazard.message);
  if (hazard.culprit.empty()) return quote(text);
  return format("@concat($1, coalesce(substr($2, 1, 200), 'null'))", {quote(text + ": "), hazard.culprit});
}

std::string Composer::message_of(std::span<const Hazard> some) {
  std::string cases;
  for (const Hazard& hazard : some)
    cases += fmt::format("\n      WHEN {} THEN {}", hazard.condition, message_of(hazard));
  return cases.empty() ? format("@text(NULL)") : fmt::format("CASE{} END", cases);
}

std::string Composer::raising(size_t first, const std::string& value) {
  if (hazards.size() == first) return value;
  const std::string message = message_of(std::span(hazards).subspan(first));
  hazards.resize(first);
  return format("@or_raise($1, $2)", {value, message});
}

void Composer::settle() {
  must_inline = false;
  std::erase_if(hazards, [&](const Hazard& hazard) { return !rows.covered.insert(hazard.condition).second; });
  if (hazards.empty()) return;
  const std::string fresh = message_of(std::exchange(hazards, {}));
  rows.fault = column(rows.fault.empty() ? fresh : fmt::format("coalesce({}, {})", rows.fault, fresh), "fault");
}

void Composer::filter(const std::string& condition, std::string_view hint) {
  constexpr size_t most_spelled_out = 4;
  if (hazards.size() > most_spelled_out) settle();
  // Spelled out, each may still use an index.
  std::vector<std::string> choices = {condition};
  if (!rows.fault.empty()) choices.push_back(rows.fault + " IS NOT NULL");
  for (const Hazard& hazard : hazards) {
    if (!rows.covered.contains(hazard.condition) && !std::ranges::count(choices, hazard.condition))
      choices.push_back(hazard.condition);
  }
  if (choices.size() > 1) std::ranges::transform(choices, choices.begin(), bracketed);
  stack(hint, {fmt::format("WHERE {}", fmt::join(choices, " OR "))});
  settle();
}

std::string Composer::order_by() const {
  return rows.order.empty() ? format("@any_order") : fmt::format("ORDER BY {}", fmt::join(rows.order, ", "));
}

std::string Composer::position() {
  if (rows.order.size() != 1 || !layers.is_column(rows.order[0])) {
    stack("number", {});
    rows.order = {column(fmt::format("row_number() OVER ({})", order_by()), "position")};
  }
  return rows.order[0];
}

}  // namespace tenon::sql
