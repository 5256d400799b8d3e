#include <fmt/format.h>

#include "cli/command.h"
#include "cli/report_file.h"
#include "cli/script.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "run/syncs/plans.h"
#include "sync/describe.h"

namespace tenon::cli {
namespace {

ExitStatus apply_saved_plan(const Arguments& arguments) {
  project::Workspace workspace;
  run::Session session(check::Purpose::Run);
  apply_options(arguments, session);
  ReportFile report(arguments.find("--report"), session.connectors.files().claims());
  report.spare(arguments.get("PLAN"));
  sync::SavedPlan saved;
  run::Result result;
  try {
    saved = sync::load_plan(arguments.get("PLAN"));
    report.spare(saved.script);
    session.connectors.context().state_prefix = saved.state_prefix;
    session.environment.targets_only = true;
    for (const sync::SavedPlan::Part& part : saved.parts) session.environment.wanted.push_back(part.changes->sync);
    const plan::Program program = load_script(saved.script, workspace, session);
    session.watch(catch_signals());
    run::apply_plan(saved, program, session, result.syncs);
  } catch (const Failure& failure) {
    result.failure = failure;
    print_failure(failure);
  }
  const bool reported = report.write({}, result);
  for (size_t index = 0; index < result.syncs.size(); ++index) {
    const sync::Counts& written = result.syncs[index].written;
    const sync::Changes& changes = *saved.parts[index].changes;
    if (result.failure && written.total() == 0) continue;
    print_message(fmt::format("{}: {} in {}", result.failure ? "Already written" : changes.sync,
                              describe_counts(written, true), changes.target));
  }
  end_by_caught_signal();
  return result.failure ? result.failure->status : reported ? ExitStatus::Done : ExitStatus::Failed;
}

}  // namespace

Command apply_command() {
  return {
      .name = "apply",
      .summary = "Make exactly the changes of a saved plan, unless it is stale",
      .parameters =
          {
              {"PLAN", Arity::One, "What `tenon plan -o` saved"},
              set_parameter(),
              allow_deletes_parameter(),
              {"--report", Arity::Optional, "Write the changes made as JSON, also if it fails", "FILE"},
          },
      .examples = {"tenon apply tonight.plan", "tenon apply tonight.plan --allow-deletes 300"},
      .run = apply_saved_plan,
  };
}

}  // namespace tenon::cli
