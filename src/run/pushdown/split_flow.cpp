#include "run/pushdown/split_flow.h"

#include <algorithm>
#include <map>

#include "plan/build.h"
#include "plan/walk.h"

namespace tenon::run {
namespace {

using plan::Expr;
using plan::ExprKind;
using plan::Slot;

/// What the remaining steps read of one name.
struct Need {
  Type type;
  bool is_aggregate = false;
  bool is_whole = false;
  std::set<uint32_t> fields;
};

Expr field_of(Expr record, uint32_t index) {
  const Type type = record.type.fields()[index].type;
  const Location at = record.at;
  Expr field = plan::make_expression(ExprKind::Field, type, at, std::move(record));
  field.index = index;
  return field;
}

/// Gives `value`, and makes a bad record of each row for which the database has sent a message.
Expr raise(Expr message, Expr value, const std::vector<Failure>& faults) {
  functions::Binding binding{.arguments = {Kind::Text, value.type}, .result = value.type};
  binding.kernel = [faults](functions::Call& call) -> const Column& {
    const Column& messages = *call.arguments[0];
    for (uint32_t row = 0; row < call.rows; ++row) {
      if (messages.is_null(row)) continue;
      const std::string_view text = messages.texts()[row];
      const Failure failure = sql::find_fault(faults, text).value_or(Failure(codes::engine_failed, std::string(text)));
      call.faults.push_back({row, failure.code, failure.message});
    }
    return *call.arguments[1];
  };
  Expr call = plan::make_call(std::move(binding), "raise", std::move(message));
  call.operands.push_back(std::move(value));
  return call;
}

void move_to_slot(Expr& expression, Slot slot) {
  if (expression.kind == ExprKind::Variable) expression.index = slot;
  for (Expr& operand : expression.operands) move_to_slot(operand, slot);
}

class Splitter {
 public:
  Splitter(const plan::Flow& flow, size_t steps) : rest_(flow), at_(flow.rows.steps[0].at), row_(rest_.slot_count++) {
    std::vector<plan::Step>& all = rest_.rows.steps;
    const auto cut = all.begin() + static_cast<ptrdiff_t>(std::min(steps, all.size()));
    for (auto step = all.begin(); step != cut; ++step)
      for (const Slot slot : plan::bound_slots(*step)) pushed_.insert(slot);
    all.erase(all.begin(), cut);
  }

  /// A record with a field for each name that is still needed.
  Expr needed_values() {
    plan::for_each_child(rest_.rows, [&](Expr& child) { note(child); });
    for (const plan::Step& step : rest_.rows.steps) {
      const auto* group = std::get_if<plan::Group>(&step.action);
      for (const auto& list : group ? group->collected : std::vector<plan::Group::Collected>()) {
        note(plan::make_reference(ExprKind::Variable, list.before, list.item, at_));
      }
    }
    std::vector<Expr> values;
    for (const auto& [slot, need] : needs_) values.push_back(value_of(slot, need));
    return make_record(std::move(values));
  }

  SplitFlow finish(sql::Selection selection, bool has_map) {
    move_to_slot(selection.value, row_);
    std::vector<plan::Step> head;
    const Expr rows = plan::make_reference(ExprKind::Source, 0, Type::list(selection.row), at_);
    head.push_back({.at = at_, .action = plan::From{{"row", row_}, rows}});
    if (selection.has_fault) {
      const Expr message = field_of(plan::make_reference(ExprKind::Variable, row_, selection.row, at_),
                                    selection.row.fields().size() - 1);
      head.push_back(
          {.at = at_, .action = plan::Let{"fault", rest_.slot_count++, raise(message, message, selection.faults)}});
    }
    if (has_map) rest_.rows.operands[0] = selection.value;
    size_t place = 0;
    for (const auto& [slot, need] : needs_)
      head.push_back({.at = at_, .action = plan::Let{"value", slot, selection.value.operands[place++]}});
    plan::for_each_child(rest_.rows, [&](Expr& child) { read_aggregates(child, selection.faults); });
    rest_.rows.steps.insert(rest_.rows.steps.begin(), head.begin(), head.end());
    return {std::move(selection), std::move(rest_)};
  }

 private:
  void note(const Expr& expression) {
    const bool is_field = expression.kind == ExprKind::Field && expression.operands[0].type.is(Kind::Record);
    const Expr& name =
        is_field && expression.operands[0].kind == ExprKind::Variable ? expression.operands[0] : expression;
    if ((name.kind != ExprKind::Variable && name.kind != ExprKind::Aggregate) || !pushed_.contains(name.index)) {
      return plan::for_each_child(expression, [&](const Expr& child) { note(child); });
    }
    Need& need = needs_[name.index];
    need.type = name.type;
    need.is_aggregate = name.kind == ExprKind::Aggregate;
    need.is_whole |= &name == &expression;
    need.fields.insert(expression.index);
  }

  Expr make_record(std::vector<Expr> values) const {
    std::vector<Field> fields;
    for (const Expr& value : values) fields.push_back({"value " + std::to_string(fields.size() + 1), value.type});
    return {
        .kind = ExprKind::Record, .type = Type::record(std::move(fields)), .at = at_, .operands = std::move(values)};
  }

  Expr value_of(Slot slot, const Need& need) {
    const Expr whole =
        plan::make_reference(need.is_aggregate ? ExprKind::Aggregate : ExprKind::Variable, slot, need.type, at_);
    if (need.is_aggregate) {
      // Its fault is raised only where it is read, so the two come side by side.
      Expr message = plan::make_expression(ExprKind::Call, Kind::Text, at_, whole);
      message.name = sql::fault_of;
      Expr pair = make_record({std::move(message), plan::make_expression(ExprKind::Try, need.type, at_, whole)});
      pairs_[slot] = pair.type;
      return pair;
    }
    if (need.is_whole) return whole;
    Expr part{.kind = ExprKind::Record, .type = need.type, .at = at_};
    for (const Field& field : need.type.fields()) {
      const uint32_t index = part.operands.size();
      part.operands.push_back(need.fields.contains(index) ? field_of(whole, index)
                                                          : plan::make_constant(Value::null(field.type), at_));
    }
    return part;
  }

  void read_aggregates(Expr& expression, const std::vector<Failure>& faults) const {
    if (expression.kind != ExprKind::Aggregate || !pairs_.contains(expression.index)) {
      return plan::for_each_child(expression, [&](Expr& child) { read_aggregates(child, faults); });
    }
    const Expr pair =
        plan::make_reference(ExprKind::Variable, expression.index, pairs_.at(expression.index), expression.at);
    expression = raise(field_of(pair, 0), field_of(pair, 1), faults);
  }

  plan::Flow rest_;
  Location at_;
  Slot row_;
  std::set<Slot> pushed_;
  std::map<Slot, Need> needs_;
  std::map<Slot, Type> pairs_;
};

}  // namespace

SplitFlow split_flow(const plan::Program& program, const plan::Flow& flow, size_t steps,
                     const sql::Settings& settings) {
  const bool has_map = steps > flow.rows.steps.size();
  Splitter splitter(flow, steps);
  const Expr value = has_map ? flow.rows.operands[0] : splitter.needed_values();
  return splitter.finish(sql::select_values(program, flow, steps - has_map, value, settings), has_map);
}

SplitFlow split_after_filters(const plan::Program& program, const plan::Flow& flow, size_t steps,
                              const sql::Settings& settings) {
  const auto& from = std::get<plan::From>(flow.rows.steps[0].action);
  const Type& row = program.sources[from.input.index].endpoint.row;
  Expr columns{.kind = ExprKind::Record, .type = row, .at = from.input.at};
  for (uint32_t i = 0; i < row.fields().size(); ++i) {
    columns.operands.push_back(
        field_of(plan::make_reference(ExprKind::Variable, from.item.slot, row, from.input.at), i));
  }
  sql::Settings whole_rows = settings;
  whole_rows.leaves_required = true;
  SplitFlow split{sql::select_values(program, flow, steps, columns, whole_rows), flow};
  split.selection.row = row;
  split.rest.rows.steps.erase(split.rest.rows.steps.begin() + 1,
                              split.rest.rows.steps.begin() + static_cast<ptrdiff_t>(steps));
  return split;
}

void install(SplitFlow split, plan::Program& program, size_t flow, const std::string& name,
             std::shared_ptr<const plan::Connection> connection) {
  plan::Step& first = split.rest.rows.steps[0];
  std::get<plan::From>(first.action).input.index = program.sources.size();
  plan::Endpoint query{.format = "query", .row = split.selection.row, .at = first.at};
  query.connection = std::move(connection);
  query.subject = std::move(split.selection.statement);
  query.declared_as = name;
  program.sources.push_back({name, std::move(query)});
  program.flows[flow] = std::move(split.rest);
}

}  // namespace tenon::run
