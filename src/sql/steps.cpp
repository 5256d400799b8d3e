#include "sql/steps.h"

#include <fmt/ranges.h>

#include "sql/expressions.h"
#include "sql/inputs.h"
#include "sql/numbers.h"

namespace tenon::sql {
namespace {

void add(Composer& composer, const plan::From& from) {
  translate_join(composer, {.item = from.item, .input = from.input});
}
void add(Composer& composer, const plan::Join& join) { translate_join(composer, join); }
void add(Composer& composer, const plan::Group& group) { translate_group(composer, group); }
void add(Composer& composer, const plan::Pause&) { composer.refuse("SQL has no batches to pause between"); }
void add(Composer& composer, const plan::Extract&) {
  composer.refuse("SQL cannot match sequences of rows as `extract` does");
}
void add(Composer& composer, const plan::Where& where) {
  composer.filter(translate_condition(composer, where.condition));
}

void add(Composer& composer, const plan::Let& let) {
  composer.slots[let.slot] = name_value(composer, translate(composer, let.value), let.name);
}

void add(Composer& composer, const plan::Require& require) {
  const std::string fails =
      composer.format("NOT coalesce($1, FALSE)", {translate_condition(composer, require.condition)});
  const Term message =
      composer.when([&] { return fails; }, [&] { return composer.use(translate(composer, require.message)); });
  composer.at = require.condition.at;
  composer.add_hazard(codes::requirement_failed, fails, message.sql);
}

void add(Composer& composer, const plan::Limit& limit) {
  const Term count = translate(composer, limit.count);
  if (!count.is_known() || count.constant.as_int() < 0 || count.constant.as_int() > INT32_MAX) {
    composer.refuse("SQL takes only a constant limit, from 0 to 2,147,483,647");
  }
  std::vector clauses = {"LIMIT " + count.sql};
  if (!composer.rows.order.empty()) clauses.insert(clauses.begin(), composer.order_by());
  composer.stack("limit", std::move(clauses));
  composer.layers[composer.rows.layer].is_open = false;
}

void add(Composer& composer, const plan::Order& order) {
  std::vector<std::string> items;
  for (const plan::Order::Key& key : order.keys) {
    const Term column = key_column(composer, translate(composer, key.value), "key");
    items.push_back(composer.format(key.descending ? "@descending($1)" : "@ascending($1)", {column.sql}));
  }
  // The earlier order settles ties.
  composer.rows.order.insert(composer.rows.order.begin(), items.begin(), items.end());
  composer.rows.is_sorted = true;
  put_faults_first(composer);
}

void add(Composer& composer, const plan::Distinct& distinct) {
  std::vector<std::string> keys;
  for (const plan::Expr& key : distinct.keys) keys.push_back(key_column(composer, translate(composer, key), "key").sql);
  composer.settle();
  const std::string rank = composer.column(fmt::format("row_number() OVER ({})", window_over(composer, keys)), "rank");
  composer.filter(rank + " = 1", "distinct");
}

Term running_value(Composer& composer, const plan::Running::Entry& entry) {
  using enum plan::Running::Kind;
  const std::string order = composer.order_by();
  const std::string so_far = fmt::format(" OVER ({} ROWS UNBOUNDED PRECEDING)", order);
  if (entry.kind == RowNumber)
    return make_term(Kind::Int, composer.column(fmt::format("row_number() OVER ({})", order), "number"));
  Term value = composer.use(translate(composer, *entry.value));
  if (value.type.is_nested()) composer.refuse("SQL carries only single values from row to row");
  if (entry.kind == Sum) {
    if (!value.is_exact_number()) composer.refuse("SQL does not add floats or durations in order");
    Term total = sum_exactly(composer, value, so_far);
    total.sql = composer.column(total.sql, "total");
    return finish_sum(composer, std::move(total), entry.value->type);
  }
  const std::string column = composer.column(value.sql, "value");
  std::string window = fmt::format("lag({}) OVER ({})", column, order);
  if (entry.kind == LastSeen) {
    const std::string run = composer.column(fmt::format("count({}){}", column, so_far), "run");
    window = fmt::format("first_value({}) OVER ({})", column, window_over(composer, {run}));
  }
  return make_term(value.type, composer.column(window, "seen"));
}

void add(Composer& composer, const plan::Running& running) {
  // All entries, and the result, must follow one order.
  composer.position();
  for (const plan::Running::Entry& entry : running.entries) {
    composer.at = entry.at;
    composer.slots[entry.slot] = running_value(composer, entry);
  }
}

}  // namespace

void translate_step(Composer& composer, const plan::Step& step, bool is_first) {
  composer.at = step.at;
  if (is_first) {
    const auto& from = std::get<plan::From>(step.action);
    composer.slots[from.item.slot] = open_input(composer, from.input, from.item.name);
  } else {
    std::visit([&](const auto& action) { add(composer, action); }, step.action);
  }
  composer.settle();
}

Term key_column(Composer& composer, Term value, std::string_view name) {
  constexpr size_t short_text = 255;
  const bool is_short = value.column && value.column->max_length > 0 && value.column->max_length <= short_text;
  const std::string_view rule = is_short ? "key" : "sort_key";
  Term key = make_term(value.type, composer.column(composer.apply(rule, {value}, value.type).sql, name));
  key.digits = value.digits;
  return key;
}

std::string window_over(Composer& composer, const std::vector<std::string>& keys) {
  if (keys.empty()) return composer.order_by();
  const std::string order = composer.order_by();
  return fmt::format("PARTITION BY {}{}{}", fmt::join(keys, ", "), order.empty() ? "" : " ", order);
}

void put_faults_first(Composer& composer) {
  composer.settle();
  if (composer.rows.fault.empty()) return;
  const std::string is_good =
      composer.column(fmt::format("CASE WHEN {} IS NULL THEN 1 ELSE 0 END", composer.rows.fault), "is_good");
  composer.rows.order.insert(composer.rows.order.begin(), is_good);
}

}  // namespace tenon::sql
