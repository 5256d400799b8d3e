#include <numeric>

#include "cli/command.h"
#include "cli/script.h"
#include "cli/terminal.h"
#include "plan/printer.h"
#include "run/selection.h"

namespace tenon::cli {
namespace {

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
  print_data(printable(plan::print_plan(program, flows)));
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
      }),
      .examples = {"tenon explain orders.tenon", "tenon explain orders.tenon statements"},
      .run = explain_script,
  };
}

}  // namespace tenon::cli
