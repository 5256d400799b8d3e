#include <fmt/ranges.h>
#include <algorithm>

#include "sql/calls.h"
#include "sql/expressions.h"
#include "sql/numbers.h"
#include "sql/steps.h"

namespace tenon::sql {
namespace {

using Aggregate = plan::Group::Aggregate;

class Grouper {
 public:
  Grouper(Composer& composer, const plan::Group& group) : composer_(composer), group_(group) {}

  void run() {
    if (group_.window) composer_.refuse("SQL does not close a window as time passes");
    if (!group_.collected.empty()) {
      composer_.refuse(
          fmt::format("`{}` is used as a list, and SQL only has `sum` and its like", group_.collected[0].name));
    }
    for (const plan::Let& key : group_.keys) add_key(key);
    std::vector<Folded> folded;
    for (const Aggregate& aggregate : group_.aggregates) folded.push_back(fold(aggregate));
    close();
    for (size_t i = 0; i < folded.size(); ++i)
      composer_.slots[group_.aggregates[i].slot] = finish(group_.aggregates[i], folded[i]);
    put_faults_first(composer_);
  }

 private:
  struct Folded {
    Term value;
    std::string count;
    /// They are raised only where the result is read.
    std::vector<Hazard> hazards;
  };

  std::string output(const std::string& sql, std::string_view hint) {
    return layer_.columns.emplace_back(sql, composer_.layers.fresh_name(hint)).name;
  }

  void add_key(const plan::Let& key) {
    const Term value = translate(composer_, key.value);
    if (value.kind() == Kind::Float) composer_.refuse("engines differ in whether 0 or -0 names a group of floats");
    const Term column = after_[key.slot] = key_column(composer_, value, key.name);
    if (std::ranges::count(keys_, column.sql)) return;
    keys_.push_back(column.sql);
    layer_.columns.push_back({column.sql, column.sql});
  }

  /// The value for each row, which is null where a `where` of the aggregate leaves the row out.
  Term item_of(const Aggregate& aggregate, size_t step) {
    if (step == aggregate.steps.size()) {
      const Term value = translate(composer_, aggregate.value);
      if (aggregate.name != "count" || !value.type.is_nested()) return composer_.use(value);
      return make_term(Kind::Int, value.sql.empty() ? "1" : composer_.format("CASE WHEN $1 THEN 1 END", {value.sql}));
    }
    if (const auto* let = std::get_if<plan::Let>(&aggregate.steps[step].action)) {
      composer_.slots[let->slot] = name_value(composer_, translate(composer_, let->value), let->name);
      return item_of(aggregate, step + 1);
    }
    const auto* where = std::get_if<plan::Where>(&aggregate.steps[step].action);
    if (!where || aggregate.name == "first" || aggregate.name == "last")
      composer_.refuse("SQL has no aggregate with such steps");
    const std::string test = composer_.share(translate_condition(composer_, where->condition), "condition");
    const Term inner = composer_.when([&] { return test; }, [&] { return item_of(aggregate, step + 1); });
    Term value = make_term(inner.type, composer_.format("CASE WHEN $1 THEN $2 END", {test, inner.sql}));
    value.digits = inner.digits;
    return value;
  }

  Term pick(const std::string& name, const Term& item) {
    composer_.position();
    const std::string rank = composer_.column(
        fmt::format("row_number() OVER ({}{})", window_over(composer_, keys_), name == "last" ? " DESC" : ""), "rank");
    return composer_.apply(
        "max", {make_term(item.type, composer_.format("CASE WHEN $1 = 1 THEN $2 END", {rank, item.sql}))}, item.type);
  }

  Folded fold(const Aggregate& aggregate) {
    composer_.at = aggregate.at;
    const std::string& name = aggregate.name;
    const size_t first = composer_.hazards.size();
    const Term item = item_of(aggregate, 0);
    if (item.type.is_nested()) composer_.refuse("SQL has no aggregate of lists or records");
    Folded folded{.hazards = composer_.take_catchable(first)};
    for (Hazard& hazard : folded.hazards) {
      hazard.condition =
          output(composer_.format("count(CASE WHEN $1 THEN 1 END)", {hazard.condition}), "failures") + " > 0";
      hazard.culprit.clear();
    }
    if (name == "count" || name == "avg")
      folded.count = output(fmt::format("count({})", item.sql == "1" ? "*" : item.sql), "count");
    if (name == "count") {
      folded.value = make_term(Kind::Int, folded.count);
      return folded;
    }
    if (name == "sum" || name == "avg") {
      if (!item.is_exact_number())
        composer_.refuse("SQL adds up only ints and decimals, since a sum of floats depends on their order");
      folded.value = sum_exactly(composer_, item, "");
    } else {
      folded.value = name == "first" || name == "last" ? pick(name, item)
                                                       : composer_.apply(name, {item}, aggregate.binding->result);
      folded.value.digits = item.digits;
    }
    folded.value.sql = output(folded.value.sql, name);
    return folded;
  }

  void close() {
    composer_.settle();
    const Rows& before = composer_.rows;
    Rows after{.is_sorted = before.is_sorted && !keys_.empty()};
    if (!before.fault.empty()) after.fault = output(fmt::format("min({})", before.fault), "fault");
    if (!before.order.empty() && !keys_.empty())
      after.order = {output(fmt::format("min({})", composer_.position()), "position")};
    // The last column is kept if no other is read, and without an aggregate there would be no group.
    output("count(*)", "rows");
    layer_.clauses = {"FROM " + composer_.layers[before.layer].name};
    if (!keys_.empty()) layer_.clauses.push_back(fmt::format("GROUP BY {}", fmt::join(keys_, ", ")));
    after.layer = composer_.layers.add(std::move(layer_), "group");
    composer_.rows = std::move(after);
    composer_.slots = std::move(after_);
  }

  Term finish(const Aggregate& aggregate, Folded& folded) {
    composer_.at = aggregate.at;
    const Type& result = aggregate.binding->result;
    Term value = folded.value;
    if (aggregate.name == "count") value.digits = row_count_digits;
    if (aggregate.name == "sum") value = finish_sum(composer_, value, result);
    if (aggregate.name == "avg") {
      Term count = make_term(Kind::Int, composer_.format("nullif($1, 0)", {folded.count}));
      count.digits = row_count_digits;
      if (composer_.dialect.counts_units) value = finish_sum(composer_, value, value.type);
      value = exact_arithmetic(composer_, "/", value, count, result);
    }
    value.hazards = std::move(folded.hazards);
    std::ranges::move(std::exchange(composer_.hazards, {}), std::back_inserter(value.hazards));
    return value;
  }

  Composer& composer_;
  const plan::Group& group_;
  Layer layer_{.passes_all = false, .is_open = false};
  std::vector<std::string> keys_;
  Slots after_;
};

}  // namespace

void translate_group(Composer& composer, const plan::Group& group) { Grouper(composer, group).run(); }

}  // namespace tenon::sql
