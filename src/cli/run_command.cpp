#include <fmt/format.h>

#include "base/usage_error.h"
#include "cli/command.h"
#include "cli/current_failure.h"
#include "cli/metrics_server.h"
#include "cli/perform.h"
#include "cli/quantities.h"
#include "cli/report_file.h"
#include "cli/script.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "run/data_file.h"
#include "run/selection.h"
#include "run/spark.h"

namespace tenon::cli {
namespace {

void warn_of_misleading_paths(const plan::Program& program, const check::Environment::Assignments& outputs) {
  for (const plan::Flow& flow : program.flows) {
    if (!flow.into || !outputs.contains(flow.name)) continue;
    const plan::Endpoint& target = flow.into->endpoint;
    const formats::Format* suggested = run::format_by_extension(target.path);
    if (!suggested || suggested->name == target.format) continue;
    print_message(fmt::format("warning: {} gets {}, not {}: --out changes only the path", target.path, target.format,
                              suggested->name));
  }
}

void print_trace(const engine::StepTrace& trace) {
  print_message(
      fmt::format("{}: {} in, {} out, {:.3f} ms", trace.step, trace.rows_in, trace.rows_out, trace.seconds * 1e3));
}

ExitStatus run_with_spark(const Arguments& arguments) {
  for (const char* option :
       {"--report", "--pushdown", "--threads", "--memory", "--max-rejects", "--trace", "--metrics"}) {
    if (arguments.has(option)) throw usage_error(fmt::format("{} is for Tenon's own engine, not for Spark", option));
  }
  project::Workspace workspace;
  run::Session session(check::Purpose::Run);
  apply_options(arguments, session);
  session.environment.runs_as_sql = true;
  const plan::Program program = load_script(arguments.get("FILE"), workspace, session);
  const std::vector<size_t> flows = run::choose_flows(program, arguments.all("FLOW"));
  session.watch(catch_signals());
  const auto start = std::chrono::steady_clock::now();
  run::run_on_spark(program, flows, arguments.find("--master"), session);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  for (const size_t flow : flows) {
    const plan::Endpoint& target = program.flows[flow].into->endpoint;
    print_message(fmt::format("{}: written by Spark to {}, {}", program.flows[flow].name,
                              target.connection ? "table " + target.subject : target.path + "/",
                              spell_seconds(elapsed.count())));
  }
  return ExitStatus::Done;
}

ExitStatus run_script(const Arguments& arguments) {
  const std::string engine = arguments.find("--engine").value_or("tenon");
  if (engine == "spark") return run_with_spark(arguments);
  if (engine != "tenon") throw usage_error(fmt::format("--engine takes tenon or spark, not {}", quote_value(engine)));
  if (arguments.has("--master")) throw usage_error("--master goes with --engine spark");
  project::Workspace workspace;
  run::Session session(check::Purpose::Run);
  apply_options(arguments, session);
  session.forgets_steps = arguments.has("--forget-steps");
  if (arguments.has("--trace")) session.settings.trace = print_trace;
  ReportFile report(arguments.find("--report"), session.connectors.files().claims());
  report.spare(arguments.get("FILE"));
  try {
    const plan::Program program = load_script(arguments.get("FILE"), workspace, session);
    report.spare_files_of(program);
    warn_of_misleading_paths(program, session.environment.outputs);
    std::optional<MetricsServer> metrics;
    if (const auto port = arguments.number("--metrics", 1, UINT16_MAX)) metrics.emplace(program, *port, session);
    const run::Result result = perform(program, run::choose_flows(program, arguments.all("FLOW")), session);
    const bool reported = report.write(program, result);
    const ExitStatus status = conclude(program, result);
    return reported || status != ExitStatus::Done ? status : ExitStatus::Failed;
  } catch (...) {
    report.write({}, {{.failure = current_failure()}});
    throw;
  }
}

}  // namespace

Command run_command() {
  std::vector<Parameter> parameters = with_script_parameters({
      {"FILE", Arity::One, "The script"},
      {"FLOW", Arity::Any, "The flows and syncs to run (default: all that have an `into`)"},
  });
  parameters.insert(
      parameters.end(),
      {
          {"--out", Arity::Any, "Write a flow to this path; - is standard output", "FLOW=PATH"},
          {"--report", Arity::Optional, "Write counts and errors as JSON, also if the run fails", "FILE"},
          {"--state", Arity::Optional, "Keep positions here between runs (default: .tenon beside the script)", "DIR"},
          {"--forget-steps", Arity::Flag,
           "Resume a changed script without its waiting matches, windows and running values"},
          {"--trace", Arity::Flag, "Log each named step's counts and time for each batch"},
          {"--metrics", Arity::Optional, "Serve a following run's counts and lag for Prometheus, on 127.0.0.1", "PORT"},
          pushdown_parameter(),
          {"--engine", Arity::Optional, "What runs the flows: tenon (default) or spark", "NAME"},
          {"--master", Arity::Optional, "The Spark master, such as spark://host:7077 or local[*]", "URL"},
          allow_deletes_parameter(),
          {"--max-rejects", Arity::Optional, "Fail if a flow rejects more records than this", "N"},
      });
  return {
      .name = "run",
      .summary = "Run a script's flows and syncs, and write their targets",
      .parameters = with_engine_parameters(std::move(parameters)),
      .examples = {"tenon run orders.tenon", "tenon run orders.tenon statements --set since=2024-01-01",
                   "tenon run orders.tenon --in orders=- --out statements=- <march.csv"},
      .run = run_script,
  };
}

}  // namespace tenon::cli
