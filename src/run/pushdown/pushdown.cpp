#include "run/pushdown/pushdown.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/usage_error.h"
#include "check/codes.h"
#include "connect/database/codes.h"
#include "plan/walk.h"
#include "run/pushdown/split_flow.h"
#include "run/selection.h"

namespace tenon::run {
namespace {

using plan::Expr;
using plan::ExprKind;

/// The source that a list's first rows come from, if there is one.
const plan::Source* first_source(const plan::Program& program, const Expr& list) {
  if (list.kind == ExprKind::Source) return &program.sources[list.index];
  if (list.kind == ExprKind::Flow) return first_source(program, program.flows[list.index].rows);
  if (list.kind == ExprKind::Union) return first_source(program, list.operands[0]);
  const auto* from = list.kind == ExprKind::Query ? std::get_if<plan::From>(&list.steps[0].action) : nullptr;
  return from ? first_source(program, from->input) : nullptr;
}

bool is_same_table(const plan::Endpoint& source, const plan::Endpoint& target) {
  if (!source.table || !target.table) return source.subject == target.subject;
  return source.table->identity == target.table->identity ||
         std::ranges::count(target.table->cascades, source.table->identity);
}

/// The first call that Tenon itself cannot make.
const Expr* find_sql_only_call(const Expr& expression, std::set<const plan::Function*>& seen) {
  const plan::Function* function = expression.function.get();
  if (function &&
      (function->has_only_sql || (seen.insert(function).second && find_sql_only_call(function->body, seen))))
    return &expression;
  const Expr* found = nullptr;
  plan::for_each_child(expression, [&](const Expr& child) { found = found ? found : find_sql_only_call(child, seen); });
  return found;
}

class Placer {
 public:
  Placer(const plan::Program& program, const std::vector<size_t>& flows, Session& session)
      : program_(program),
        flows_(flows),
        session_(session),
        is_required_(session.pushdown == Pushdown::Require),
        result_{program} {}

  PushedProgram run(bool only_reads) {
    // From the last back, since a flow that Tenon writes rules out an INSERT for those before it.
    for (auto flow = flows_.rbegin(); flow != flows_.rend(); ++flow) {
      const std::optional<plan::Target>& into = program_.flows[*flow].into;
      place(*flow);
      if (!only_reads && into && try_insert(*flow)) continue;
      if (into && into->endpoint.connection) written_by_tenon_.push_back(into->endpoint.connection.get());
    }
    return std::move(result_);
  }

 private:
  sql::Settings settings_for(const plan::Connection& connection) const {
    return {
        .dialect = sql::find_dialect(connection.kind), .now = session_.settings.now, .for_all_values = !is_required_};
  }

  void place(size_t index) {
    if (!placed_.insert(index).second) return;
    const plan::Flow& flow = program_.flows[index];
    const plan::Source* source = first_source(program_, flow.rows);
    const plan::Connection* connection = source ? source->endpoint.connection.get() : nullptr;
    if (connection && sql::find_dialect(connection->kind) && session_.pushdown != Pushdown::Off) {
      push(index, *source);
    } else if (is_required_) {
      throw as_failure({"its first source is not in one", flow.rows.steps[0].at}, flow, "a database");
    }
    const Expr& rest = result_.program.flows[index].rows;
    std::set<const plan::Function*> seen;
    if (const Expr* call = find_sql_only_call(rest, seen)) refuse_call(*call, index);
    place_inputs(rest);
  }

  [[noreturn]] void refuse_call(const Expr& call, size_t flow) const {
    Failure failure(codes::needs_database,
                    fmt::format("`{}` runs only in a database, and this step runs in Tenon", call.function->name),
                    call.at.file->path(), call.at.line());
    const auto placement = result_.placements.find(flow);
    failure.hint =
        placement == result_.placements.end() ? "give it a `return` or a `lua` body too" : placement->second.reason;
    failure.status = ExitStatus::Usage;
    throw failure;
  }

  void place_inputs(const Expr& expression) {
    if (expression.kind == ExprKind::Flow) place(expression.index);
    if (expression.kind == ExprKind::Global && globals_.insert(expression.index).second)
      place_inputs(program_.globals[expression.index].value);
    plan::for_each_child(expression, [&](const Expr& child) { place_inputs(child); });
  }

  /// How many steps may leave a flow that needs its first source's rows as they were read.
  static size_t count_leading_filters(const plan::Flow& flow) {
    const std::vector<plan::Step>& steps = flow.rows.steps;
    if (std::get<plan::From>(steps[0].action).input.kind != ExprKind::Source) return 0;
    const auto is_filter = [](const plan::Step& step) { return std::holds_alternative<plan::Where>(step.action); };
    return std::find_if_not(steps.begin() + 1, steps.end(), is_filter) - steps.begin();
  }

  void push(size_t index, const plan::Source& source) {
    const plan::Flow& flow = program_.flows[index];
    const std::shared_ptr<const plan::Connection>& connection = source.endpoint.connection;
    Placement& placement = result_.placements[index];
    placement.database = fmt::format("`{}` ({})", connection->name, connection->kind);
    const auto& from = std::get<plan::From>(flow.rows.steps[0].action);
    const bool keeps_rows = !is_required_ && (flow.rejects || from.item.origin != plan::no_slot);
    size_t steps = keeps_rows ? count_leading_filters(flow) : flow.rows.steps.size() + 1;
    if (keeps_rows)
      placement.reason = flow.rejects ? "a reject holds the row as it was read" : "`origin` is known only to Tenon";
    // To read a table's columns takes no rewrite.
    const bool only_copies = !is_required_ && flow.rows.steps.size() == 1 && from.input.kind == ExprKind::Source &&
                             flow.rows.operands[0].kind == ExprKind::Variable;
    while (steps > 1 && !only_copies) {
      try {
        SplitFlow split =
            (keeps_rows ? split_after_filters : split_flow)(program_, flow, steps, settings_for(*connection));
        vet(split.selection, flow, steps, connection);
        install(std::move(split), result_.program, index, source.name, connection);
        break;
      } catch (const sql::Refusal& refusal) {
        if (is_required_) throw as_failure(refusal, flow, placement.database);
        // If only the values could not be handed over, the reason for the step after them says more.
        const bool is_of_step = refusal.step < steps;
        placement.reason =
            is_of_step ? refusal.reason : fmt::format("a later step needs what it gives, and {}", refusal.reason);
        steps = std::min(steps - 1, refusal.step);
      }
    }
    placement.steps = only_copies ? 2 : steps > 1 ? steps : from.input.kind == ExprKind::Source;
  }

  void vet(const sql::Selection& selection, const plan::Flow& flow, size_t steps,
           const std::shared_ptr<const plan::Connection>& connection) {
    const Location at = steps > flow.rows.steps.size() ? flow.rows.operands[0].at : flow.rows.steps[steps - 1].at;
    if (flow.rejects && (selection.has_fault || selection.uses_sql_bodies)) {
      throw sql::Refusal{"a row can be a bad record here, and only Tenon keeps rejects", at, steps - 1};
    }
    if (is_required_ || selection.uses_sql_bodies || connection->address.empty()) return;
    // An older server, or one built without ICU, may lack something.
    try {
      session_.connectors.databases().database(connection).describe(connect::Statement{selection.statement});
    } catch (const Failure& failure) {
      if (failure.code == codes::statement_failed) throw sql::Refusal{failure.message, at, steps - 1};
    }
  }

  /// An INSERT runs in the transaction, after the flows that Tenon writes, and sees all that was written before it.
  void check_order(size_t index, const plan::Endpoint& target) const {
    if (std::ranges::any_of(written_by_tenon_,
                            [&](const plan::Connection* other) { return *other == *target.connection; })) {
      throw sql::Refusal{"Tenon writes a later target in this database, and targets are written in order"};
    }
    for (const size_t read : find_reach(program_, std::array{index}).sources) {
      const plan::Endpoint& source = program_.sources[read].endpoint;
      const bool is_opaque = source.format == "query" || (source.table && source.table->is_view);
      for (const size_t flow : flows_) {
        const std::optional<plan::Target>& into = program_.flows[flow].into;
        if (!into || !into->endpoint.connection || into->endpoint.connection->kind != target.connection->kind) continue;
        const bool changes_first = flow < index || into->endpoint.options.text("mode") == "replace";
        if (changes_first && (is_opaque || is_same_table(source, into->endpoint))) {
          throw sql::Refusal{fmt::format("`{}` must be read as it was before the run", program_.sources[read].name)};
        }
      }
    }
  }

  bool try_insert(size_t index) {
    const plan::Flow& flow = program_.flows[index];
    const auto found = result_.placements.find(index);
    if (found == result_.placements.end() || found->second.steps <= flow.rows.steps.size()) return false;
    const plan::Connection& connection = *first_source(program_, flow.rows)->endpoint.connection;
    const sql::Settings settings = settings_for(connection);
    if (!sql::reaches_target(flow, settings, &connection)) return false;
    try {
      if (flow.rejects) throw sql::Refusal{"a row that the table refuses goes to the rejects"};
      check_order(index, flow.into->endpoint);
      found->second.insert = sql::translate_flow(program_, flow, settings);
      return true;
    } catch (const sql::Refusal& refusal) {
      found->second.reason = refusal.reason;
      return false;
    }
  }

  const plan::Program& program_;
  const std::vector<size_t>& flows_;
  Session& session_;
  bool is_required_;
  PushedProgram result_;
  std::set<size_t> placed_;
  std::set<size_t> globals_;
  std::vector<const plan::Connection*> written_by_tenon_;
};

std::string read_fault(const sql::Translation& insert, Session& session) {
  connect::Database& database = session.connectors.databases().database(insert.connection);
  const auto reader = database.read({insert.fault_query}, Type::record({{"fault", Kind::Text}}), "");
  const auto block = reader->make_block_reader();
  Arena arena;
  const Column* rows = block->fetch() ? block->decode(arena).rows : nullptr;
  return rows && rows->size ? std::string(rows->field(0).texts()[0]) : "";
}

}  // namespace

PushedProgram push_down(const plan::Program& program, const std::vector<size_t>& flows, Session& session,
                        bool only_reads) {
  if (uses_spark_tables(program, flows))
    throw usage_error("only Spark reaches the tables of a `spark` connection", "use `tenon run --engine spark`");
  return Placer(program, flows, session).run(only_reads);
}

bool uses_spark_tables(const plan::Program& program, const std::vector<size_t>& flows) {
  const auto is_of_spark = [](const plan::Endpoint& table) {
    return table.connection && table.connection->kind == "spark";
  };
  const auto is_read = [&](size_t source) { return is_of_spark(program.sources[source].endpoint); };
  const auto is_written = [&](size_t flow) {
    return program.flows[flow].into && is_of_spark(program.flows[flow].into->endpoint);
  };
  return std::ranges::any_of(find_reach(program, flows).sources, is_read) || std::ranges::any_of(flows, is_written);
}

uint64_t run_insert(const sql::Translation& insert, connect::Destination& target, Session& session) try {
  return dynamic_cast<connect::TableTarget&>(target).insert_from({insert.statement});
} catch (const Failure& failure) {
  if (std::optional<Failure> fault = sql::find_fault(insert.faults, failure.message)) throw std::move(*fault);
  if (failure.may_pass || insert.fault_query.empty() || insert.connection->kind != "mariadb") throw;
  throw sql::find_fault(insert.faults, read_fault(insert, session)).value_or(failure);
}

Failure as_failure(const sql::Refusal& refusal, const plan::Flow& flow, std::string_view engine) {
  const Location& at = refusal.at.file ? refusal.at : flow.at;
  Failure failure(codes::no_exact_sql,
                  fmt::format("the flow `{}` cannot run in {}: {}", flow.name, engine, refusal.reason), at.file->path(),
                  at.line());
  failure.status = ExitStatus::Usage;
  return failure;
}

}  // namespace tenon::run
