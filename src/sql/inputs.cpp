#include "sql/inputs.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "plan/walk.h"
#include "sql/expressions.h"
#include "sql/files.h"
#include "sql/steps.h"
#include "sql/tables.h"

namespace tenon::sql {
namespace {

using plan::Expr;
using plan::ExprKind;

/// One input of a UNION ALL.
struct Branch {
  std::vector<std::string> cells;
  std::string from;
};

void add_cells(Composer& composer, const Term& value, std::vector<std::string>& cells, std::vector<int>& digits) {
  const Term used = composer.use(value);
  if (used.kind() == Kind::List) composer.refuse("a column holds no list");
  cells.push_back(used.sql.empty() ? "TRUE" : used.sql);
  digits.resize(std::max(digits.size(), cells.size()));
  digits[cells.size() - 1] = std::max(digits[cells.size() - 1], used.digits);
  for (const Term& part : used.parts) add_cells(composer, part, cells, digits);
}

Term name_cells(Composer& composer, const Type& type, std::string_view name, Layer& layer,
                const std::vector<int>& digits) {
  Term term = make_term(type, composer.layers.fresh_name(name));
  term.digits = digits[layer.columns.size()];
  layer.columns.push_back({.name = term.sql});
  if (!type.is(Kind::Record)) return term;
  for (const Field& field : type.fields())
    term.parts.push_back(name_cells(composer, field.type, field.name, layer, digits));
  return term;
}

/// Each branch ends with the cells that `extras` names.
Term unite(Composer& composer, const Type& item, std::string_view name, const std::vector<Branch>& branches,
           const std::vector<int>& digits, const std::vector<std::string>& extras) {
  Layer layer{.passes_all = false, .is_open = false};
  Term term = name_cells(composer, item, name, layer, digits);
  for (const std::string& extra : extras) layer.columns.push_back({.name = extra});
  for (size_t i = 0; i < layer.columns.size(); ++i) layer.columns[i].sql = branches[0].cells[i];
  for (const Branch& branch : branches) {
    if (&branch != branches.data()) {
      layer.clauses.emplace_back("UNION ALL");
      layer.clauses.push_back(fmt::format("SELECT {}", fmt::join(branch.cells, ", ")));
    }
    if (!branch.from.empty()) layer.clauses.push_back("FROM " + branch.from);
  }
  composer.rows = {.layer = composer.layers.add(std::move(layer), name)};
  return term;
}

Term open_list(Composer& composer, const Expr& list, std::string_view name) {
  constexpr size_t most_items = 500;
  const bool was_inline = std::exchange(composer.in_on, true);
  const Term items = composer.use(translate(composer, list));
  if (items.parts.empty() || items.parts.size() > most_items)
    composer.refuse("SQL takes rows only from a list of 1 to 500 items");
  std::vector<Branch> branches;
  std::vector<int> digits;
  for (const Term& item : items.parts) {
    add_cells(composer, item, branches.emplace_back().cells, digits);
    branches.back().cells.push_back(std::to_string(branches.size()));
  }
  composer.in_on = was_inline;
  const std::string place = composer.layers.fresh_name("place");
  Term item = unite(composer, list.type.item(), name, branches, digits, {place});
  if (!composer.hazards.empty()) composer.refuse("an item of the list may fail");
  composer.rows.order = {place};
  composer.rows.is_sorted = true;
  return item;
}

Term open_union(Composer& composer, const Expr& all, std::string_view name) {
  std::vector<Branch> branches;
  std::vector<int> digits;
  bool is_sorted = false;
  bool has_order = false;
  bool has_faults = false;
  for (const Expr& input : all.operands) {
    Branch branch;
    add_cells(composer, open_input(composer, input, name), branch.cells, digits);
    composer.settle();
    const Rows& rows = composer.rows;
    is_sorted |= rows.is_sorted;
    has_order |= !rows.order.empty();
    has_faults |= !rows.fault.empty();
    branch.cells.push_back(rows.fault.empty() ? composer.format("@text(NULL)") : rows.fault);
    branch.cells.push_back(std::to_string(branches.size() + 1));
    // Only a column of its own is left out where nothing asks for the order.
    branch.cells.push_back(rows.order.empty() ? "0" : fmt::format("row_number() OVER ({})", composer.order_by()));
    branch.from = composer.layers[rows.layer].name;
    branches.push_back(std::move(branch));
  }
  const std::vector extras = {composer.layers.fresh_name("fault"), composer.layers.fresh_name("input"),
                              composer.layers.fresh_name("place")};
  Term item = unite(composer, all.type.item(), name, branches, digits, extras);
  composer.rows.fault = has_faults ? extras[0] : "";
  if (has_order) composer.rows.order = {extras[1], extras[2]};
  composer.rows.is_sorted = is_sorted;
  return item;
}

Term open_query(Composer& composer, const Expr& query) {
  Slots outer = std::exchange(composer.slots, {});
  for (const plan::Step& step : query.steps) translate_step(composer, step, &step == query.steps.data());
  Term item = name_value(composer, translate(composer, query.operands[0]), "value");
  composer.settle();
  composer.slots = std::move(outer);
  return item;
}

Term open_flow(Composer& composer, const plan::Flow& flow) {
  if (flow.rejects) composer.refuse(fmt::format("the flow `{}` has rejects, which only Tenon keeps", flow.name));
  const size_t varying = composer.varying_values - composer.bodies_used;
  Term item = open_query(composer, flow.rows);
  if (composer.varying_values - composer.bodies_used != varying && flow.into) {
    composer.refuse(fmt::format("the flow `{}` would make its UUIDs twice", flow.name));
  }
  return item;
}

}  // namespace

Term open_input(Composer& composer, const Expr& list, std::string_view name) {
  if (list.at.file) composer.at = list.at;
  if (!plan::free_slots(list).empty()) composer.refuse("SQL has no lists in rows to take further rows from");
  if (list.kind == ExprKind::Flow) return open_flow(composer, composer.program.flows[list.index]);
  if (list.kind == ExprKind::Query) return open_query(composer, list);
  if (list.kind == ExprKind::Union) return open_union(composer, list, name);
  if (list.kind != ExprKind::Source) return open_list(composer, list, name);
  const plan::Source& source = composer.program.sources[list.index];
  return source.endpoint.connection ? open_table(composer, source, name) : open_file(composer, source, name);
}

Term make_optional(Composer& composer, Term value, const std::string& found, std::string_view name) {
  value.constant = {};
  value.never_null = false;
  value.is_choice = false;
  for (Hazard& hazard : value.hazards) hazard.condition = composer.format("$1 AND $2", {found, hazard.condition});
  if (value.kind() == Kind::List) value.refusal = "SQL has no null list";
  if (!value.refusal.empty()) return value;
  if (value.kind() != Kind::Record) {
    if (value.stored.empty()) value.sql = composer.column(value.sql, name);
    return value;
  }
  value.sql = value.sql.empty() ? found : composer.format("$1 AND $2", {found, composer.column(value.sql, name)});
  for (size_t i = 0; i < value.parts.size(); ++i) {
    value.parts[i] = make_optional(composer, std::move(value.parts[i]), found, value.type.fields()[i].name);
  }
  return value;
}

}  // namespace tenon::sql
