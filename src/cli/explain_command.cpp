#include <numeric>

#include "cli/command.h"
#include "cli/script.h"
#include "cli/terminal.h"
#include "plan/printer.h"
#include "run/pushdown/pushdown.h"
#include "run/selection.h"

namespace tenon::cli {
namespace {

plan::Whereabouts whereabouts(const run::Placement& placement, size_t step, const plan::Flow& flow) {
  const bool is_into = step > flow.rows.steps.size();
  if (is_into && placement.insert) return {"in " + placement.database + ", as one INSERT … SELECT", false};
  if (step < placement.steps) return {"in " + placement.database, false};
  return {step == placement.steps && !placement.reason.empty() ? "in Tenon, because " + placement.reason : "in Tenon"};
}

ExitStatus explain_script(const Arguments& arguments) {
  project::Workspace workspace;
  run::Session session(check::Purpose::Check);
  apply_options(arguments, session);
  const plan::Program program = load_script(arguments.get("FILE"), workspace, session);
  std::vector<size_t> flows;
  for (const std::string& name : arguments.all("FLOW")) flows.push_back(run::find_flow(program, name));
  if (flows.empty()) {
    flows.resize(program.flows.size());
    std::iota(flows.begin(), flows.end(), 0);
  }
  const auto placements = run::uses_spark_tables(program, flows) ? std::map<size_t, run::Placement>()
                                                                 : run::push_down(program, flows, session).placements;
  const auto locate = [&](size_t flow, size_t step) {
    return placements.contains(flow) ? whereabouts(placements.at(flow), step, program.flows[flow])
                                     : plan::Whereabouts();
  };
  print_data(printable(plan::print_plan(program, flows, locate)));
  return ExitStatus::Done;
}

}  // namespace

Command explain_command() {
  return {
      .name = "explain",
      .summary = "Print how a script's flows will run",
      .parameters = with_script_parameters({
          {"FILE", Arity::One, "The script"},
          {"FLOW", Arity::Any, "The flows to explain (default: all)"},
          pushdown_parameter(),
      }),
      .examples = {"tenon explain orders.tenon", "tenon explain orders.tenon statements"},
      .run = explain_script,
  };
}

}  // namespace tenon::cli
