#include "sql/translate.h"

#include <fmt/format.h>
#include <algorithm>

#include "plan/build.h"
#include "sql/conversions.h"
#include "sql/expressions.h"
#include "sql/files.h"
#include "sql/result.h"
#include "sql/steps.h"
#include "sql/tables.h"

namespace tenon::sql {
namespace {

using plan::Expr;
using plan::ExprKind;

/// Runs the steps and then `finish`, and notes in a refusal how far it came.
void compose(Composer& composer, const plan::Flow& flow, size_t steps, Translation& result,
             const std::function<void()>& finish) {
  size_t step = 0;
  try {
    for (; step < steps; ++step) translate_step(composer, flow.rows.steps[step], step == 0);
    finish();
  } catch (Refusal& refusal) {
    refusal.step = step;
    if (!refusal.at.file) refusal.at = composer.at;
    throw;
  }
  result.preparations = std::move(composer.preparations);
  result.connection = composer.connection;
  result.faults = std::move(composer.faults);
  result.uses_sql_bodies = composer.bodies_used > 0;
}

/// Spreads a value over columns, and builds the expression that gathers it again.
class Spreader {
 public:
  Spreader(Composer& composer, Location at) : composer_(composer), at_(at) {}

  Expr spread(const Term& value, const Type& type, const std::string& name) {
    if (!value.constant.empty()) return plan::make_constant(Value(type, value.constant.column(), 0), at_);
    if (type.is(Kind::Null)) return plan::make_constant(Value::null(type), at_);
    if (!value.stored.empty()) return hand_on(value, type, name);
    if (!type.is_nested()) return column(to_native(composer_, value), type, type, name);
    composer_.use(value);
    Expr whole{.kind = type.is(Kind::List) ? ExprKind::List : ExprKind::Record, .type = type, .at = at_};
    for (const Term& part : value.parts) {
      const Field field = type.is(Kind::List) ? Field{name, type.item()} : type.fields()[whole.operands.size()];
      whole.operands.push_back(spread(part, field.type, field.name));
    }
    if (value.sql.empty()) return whole;
    Expr choice = plan::make_expression(ExprKind::If, type, at_,
                                        column(value.sql, Kind::Bool, Kind::Bool, "has " + name), std::move(whole));
    choice.operands.push_back(plan::make_constant(Value::null(type), at_));
    return choice;
  }

  std::vector<Output> outputs;
  std::vector<Field> fields;

 private:
  /// Tenon reads a stored value just as it would from the table.
  Expr hand_on(const Term& value, const Type& type, const std::string& name) {
    std::ranges::copy_if(value.hazards, std::back_inserter(composer_.hazards), [&](const Hazard& hazard) {
      return hazard.code == codes::missing_value && !composer_.settings.leaves_required;
    });
    return column(value.stored, value.type, type, name);
  }

  Expr column(std::string sql, const Type& stored, const Type& type, std::string name) {
    constexpr size_t longest_name = 40;
    if (name.empty() || name.size() > longest_name || name.ends_with(' ')) name = "value";
    while (std::ranges::count(fields, name, &Field::name)) name += fmt::format(" {}", fields.size());
    outputs.push_back({std::move(sql), fmt::format("column {}", fields.size() + 1)});
    fields.push_back({name, stored.with_required(false)});
    Expr field =
        plan::make_expression(ExprKind::Field, type, at_, plan::make_reference(ExprKind::Variable, 0, {}, at_));
    field.index = fields.size() - 1;
    return field;
  }

  Composer& composer_;
  Location at_;
};

void set_row_type(Expr& expression, const Type& row) {
  if (expression.kind == ExprKind::Variable) expression.type = row;
  for (Expr& operand : expression.operands) set_row_type(operand, row);
}

void add_outputs(Composer& composer, const Term& value, const std::string& name, std::vector<Output>& outputs) {
  if (value.kind() != Kind::Record)
    return outputs.push_back({to_native(composer, value), name.empty() ? "value" : name});
  for (size_t i = 0; i < value.parts.size(); ++i) {
    add_outputs(composer, value.parts[i], (name.empty() ? "" : name + ".") + value.type.fields()[i].name, outputs);
  }
}

/// A file spells each value by the options of its own shape.
void take_spellings(Composer& composer, Term& value, const Type& type) {
  value = composer.use(std::move(value));
  value.type = type;
  for (size_t i = 0; i < value.parts.size(); ++i)
    take_spellings(composer, value.parts[i], type.is(Kind::List) ? type.item() : type.fields()[i].type);
}

std::string write_target(Composer& composer, const plan::Endpoint& target, Term row, const std::string& path) {
  composer.at = target.at;
  row = coerce(composer, std::move(row), target.row);
  if (target.connection) return write_table(composer, target, row);
  take_spellings(composer, row, target.row);
  return write_file(composer, target, path.empty() ? target.path : path, row);
}

}  // namespace

Selection select_values(const plan::Program& program, const plan::Flow& flow, size_t steps, const Expr& value,
                        const Settings& settings) {
  Composer composer(program, settings);
  Selection selection;
  compose(composer, flow, steps, selection, [&] {
    Spreader spreader(composer, flow.rows.operands[0].at);
    const Term whole = translate(composer, value);
    composer.at = flow.rows.operands[0].at;
    selection.value = spreader.spread(whole, value.type, "value");
    if (spreader.outputs.empty()) {
      spreader.outputs.push_back({"1", "one"});
      spreader.fields.push_back({"one", Kind::Int});
    }
    selection.statement = select_with_fault(composer, std::move(spreader.outputs));
    selection.has_fault = !composer.rows.fault.empty();
    if (selection.has_fault) spreader.fields.push_back({"tenon fault", Kind::Text});
    selection.row = Type::record(std::move(spreader.fields));
    set_row_type(selection.value, selection.row);
  });
  return selection;
}

bool reaches_target(const plan::Flow& flow, const Settings& settings, const plan::Connection* connection) {
  if (!flow.into || flow.sync) return false;
  const plan::Endpoint& target = flow.into->endpoint;
  if (!target.connection) return find_rule(*settings.dialect, "@csv_view") != nullptr;
  if (target.format != "table") return false;
  return settings.dialect->is_distributed ? target.connection->kind == settings.dialect->name
                                          : connection && *connection == *target.connection;
}

Translation translate_flow(const plan::Program& program, const plan::Flow& flow, const Settings& settings,
                           const std::string& path) {
  if (flow.sync) throw Refusal{"a sync's rules run only in Tenon", flow.at};
  Composer composer(program, settings);
  Translation translation;
  const Type& item = flow.rows.type.item();
  // An ORDER BY would take a result's name for the column's.
  if (item.is(Kind::Record))
    for (const Field& field : item.fields()) composer.layers.reserve(field.name);
  compose(composer, flow, flow.rows.steps.size(), translation, [&] {
    const Term row = translate(composer, flow.rows.operands[0]);
    composer.at = flow.rows.operands[0].at;
    if (reaches_target(flow, settings, composer.connection.get())) {
      translation.statement = write_target(composer, flow.into->endpoint, row, path);
    } else {
      std::vector<Output> outputs;
      add_outputs(composer, row, "", outputs);
      if (outputs.empty()) composer.refuse("the rows have no fields");
      translation.statement = select_or_raise(composer, std::move(outputs));
    }
    translation.fault_query = select_fault(composer);
    if (flow.rejects && (!composer.faults.empty() || composer.bodies_used)) {
      composer.at = flow.rejects->endpoint.at;
      composer.refuse("a row can be a bad record here, and only Tenon keeps rejects");
    }
  });
  return translation;
}

std::string as_script(const Translation& translation) {
  std::string script;
  for (const std::string& preparation : translation.preparations) script += preparation + ";\n";
  return script + translation.statement + ";\n";
}

std::optional<Failure> find_fault(const std::vector<Failure>& faults, std::string_view message) {
  for (const Failure& fault : faults) {
    const std::string text = fmt::format("{}: {}", fault.code.id, fault.message);
    const size_t start = message.find(text);
    if (start == std::string_view::npos) continue;
    Failure found = fault;
    const std::string_view rest = message.substr(start + text.size());
    if (rest.starts_with(": ")) found.message += ": " + quote_value(rest.substr(2, rest.find(" SQLSTATE") - 2));
    if (fault.code == codes::beyond_engine) found.hint = "Tenon's own engine has no such limit";
    return found;
  }
  return std::nullopt;
}

}  // namespace tenon::sql
