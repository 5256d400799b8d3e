#include <fmt/ranges.h>

#include "base/usage_error.h"
#include "cli/command.h"
#include "cli/script.h"
#include "cli/terminal.h"
#include "run/pushdown/pushdown.h"
#include "run/selection.h"

namespace tenon::cli {
namespace {

const sql::Dialect& choose_dialect(const Arguments& arguments, const plan::Program& program,
                                   const std::vector<size_t>& flows) {
  std::string name = arguments.find("--dialect").value_or("");
  for (const size_t source : run::find_reach(program, flows).sources) {
    const auto& connection = program.sources[source].endpoint.connection;
    if (name.empty() && connection) name = connection->kind;
  }
  if (const sql::Dialect* dialect = sql::find_dialect(name)) return *dialect;
  throw usage_error(arguments.has("--dialect") ? fmt::format("there is no dialect {}", quote_value(name))
                                               : "no table is read, so say which --dialect",
                    fmt::format("the dialects are {}", fmt::join(sql::dialect_names(), ", ")));
}

std::vector<size_t> flows_to_print(const Arguments& arguments, const plan::Program& program) {
  std::vector<size_t> flows;
  for (const std::string& name : arguments.all("FLOW")) flows.push_back(run::find_flow(program, name));
  return !flows.empty() ? flows : program.flows.size() == 1 ? std::vector<size_t>{0} : run::choose_flows(program, {});
}

ExitStatus print_sql(const Arguments& arguments) {
  project::Workspace workspace;
  run::Session session(check::Purpose::Check);
  apply_options(arguments, session);
  session.environment.runs_as_sql = true;
  const plan::Program program = load_script(arguments.get("FILE"), workspace, session);
  const std::vector<size_t> flows = flows_to_print(arguments, program);
  const sql::Dialect& dialect = choose_dialect(arguments, program, flows);
  std::string script;
  ExitStatus status = ExitStatus::Done;
  for (const size_t index : flows) {
    const plan::Flow& flow = program.flows[index];
    try {
      const std::string statements =
          sql::as_script(sql::translate_flow(program, flow, {.dialect = &dialect, .is_printed = true}));
      script += fmt::format("{}-- flow {}\n{}", script.empty() ? dialect.preamble : "\n", flow.name, statements);
    } catch (const sql::Refusal& refusal) {
      print_failure(run::as_failure(refusal, flow, dialect.title));
      status = ExitStatus::Usage;
    }
  }
  if (status == ExitStatus::Done || arguments.has("--keep-going")) print_data(script);
  return status;
}

}  // namespace

Command sql_command() {
  return {
      .name = "sql",
      .summary = "Print flows as SQL that has the same results and errors",
      .parameters = with_script_parameters({
          {"FILE", Arity::One, "The script"},
          {"FLOW", Arity::Any, "The flows to print (default: all that have an `into`)"},
          {"--dialect", Arity::Optional, "sqlite, postgres, mariadb, duckdb or spark (default: that of the tables)",
           "NAME"},
          {"--keep-going", Arity::Flag, "Print the other flows even if one is refused"},
      }),
      .examples = {"tenon sql orders.tenon totals", "tenon sql orders.tenon --dialect duckdb | duckdb -bail"},
      .run = print_sql,
  };
}

}  // namespace tenon::cli
