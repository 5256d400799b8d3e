#include "sql/result.h"

#include <fmt/ranges.h>
#include <algorithm>

namespace tenon::sql {
namespace {

/// Adds a row for each bad record that could not travel with the others.
void add_side_faults(Composer& composer, std::vector<Output>& outputs) {
  Rows& rows = composer.rows;
  Layer layer{.passes_all = false, .clauses = {"FROM " + composer.layers[rows.layer].name}, .is_open = false};
  for (Output& output : outputs)
    output.sql = layer.columns.emplace_back(output.sql, composer.layers.fresh_name(output.name)).name;
  std::set<std::string> keys;
  for (const std::string& item : rows.is_sorted ? rows.order : std::vector<std::string>()) {
    for_each_word(item, [&](std::string_view word) {
      if (const std::string name(word); composer.layers.is_column(name) && keys.insert(name).second)
        layer.columns.push_back({name, name});
    });
  }
  const std::vector<std::string> nulls(layer.columns.size(), "NULL");
  const std::string own = rows.fault.empty() ? composer.format("@text(NULL)") : rows.fault;
  rows.fault = layer.columns.emplace_back(own, composer.layers.fresh_name("fault")).name;
  for (const auto& [table, fault] : std::exchange(composer.side_faults, {})) {
    layer.clauses.emplace_back("UNION ALL");
    layer.clauses.push_back(
        fmt::format("SELECT {}, {} FROM {} WHERE {} IS NOT NULL", fmt::join(nulls, ", "), fault, table, fault));
  }
  rows.layer = composer.layers.add(std::move(layer), "result");
}

void gather_faults(Composer& composer, std::vector<Output>& outputs) {
  composer.settle();
  if (!composer.side_faults.empty()) add_side_faults(composer, outputs);
}

std::string print(Composer& composer, const std::vector<Output>& outputs, std::string_view where) {
  std::vector<std::string> items;
  for (const Output& output : outputs)
    items.push_back(fmt::format("{} AS {}", output.sql, composer.quote_name(output.name)));
  std::string select =
      fmt::format("SELECT\n  {}\nFROM {}", fmt::join(items, ",\n  "), composer.layers[composer.rows.layer].name);
  if (!where.empty()) select += fmt::format("\n{}", where);
  if (composer.rows.is_sorted && !composer.rows.order.empty()) select += "\n" + composer.order_by();
  return composer.layers.print(select);
}

}  // namespace

std::string select_with_fault(Composer& composer, std::vector<Output> outputs) {
  gather_faults(composer, outputs);
  if (!composer.rows.fault.empty()) outputs.push_back({composer.rows.fault, "tenon fault"});
  return print(composer, outputs, {});
}

std::string select_or_raise(Composer& composer, std::vector<Output> outputs, std::string_view where) {
  gather_faults(composer, outputs);
  // Only the outermost list of values is sure to be worked out for just the rows that are left.
  if (!composer.rows.fault.empty())
    outputs[0].sql = composer.format("@or_raise($1, $2)", {outputs[0].sql, composer.rows.fault});
  return print(composer, outputs, where);
}

std::string select_fault(Composer& composer) {
  const Rows& rows = composer.rows;
  if (rows.fault.empty()) return "";
  return composer.layers.print(
      fmt::format("SELECT {0} FROM {1} WHERE {0} IS NOT NULL LIMIT 1", rows.fault, composer.layers[rows.layer].name));
}

}  // namespace tenon::sql
