#include <fmt/format.h>
#include <unistd.h>
#include <algorithm>
#include <filesystem>

#include "base/usage_error.h"
#include "cli/command.h"
#include "cli/quantities.h"
#include "cli/script.h"
#include "cli/terminal.h"
#include "run/syncs/plans.h"
#include "run/syncs/sync_job.h"
#include "sync/describe.h"
#include "values/json_text.h"

namespace tenon::cli {
namespace {

constexpr int json_version = 1;

/// Standard output, in pieces of a useful size.
class Pages {
 public:
  void add(std::string_view text) {
    text_ += text;
    if (text_.size() > (size_t{64} << 10)) flush();
  }
  void flush() {
    print_data(text_);
    text_.clear();
  }
  sync::Print printer() {
    return [this](std::string_view text) { add(text); };
  }

 private:
  std::string text_;
};

/// Colours the line that begins a change, by its mark.
std::string colored(const std::string& change) {
  const size_t end = change.find('\n');
  const int color = change[0] == '+' ? 32 : change[0] == '-' ? 31 : 33;
  return fmt::format("\x1b[{}m{}\x1b[0m{}", color, change.substr(0, end), change.substr(end));
}

void print_diff(const sync::SavedPlan& plan, Pages& pages) {
  const bool has_color = wants_color(STDOUT_FILENO);
  bool is_first = true;
  for (const sync::SavedPlan::Part& part : plan.parts) {
    if (part.changes->all.empty()) continue;
    pages.add(printable(fmt::format("{}sync {} into {}\n", std::exchange(is_first, false) ? "" : "\n",
                                    part.changes->sync, part.changes->target)));
    sync::print_diff(*part.changes, [&](std::string_view change) {
      pages.add(has_color ? colored(printable(change)) : printable(change));
    });
  }
}

void print_json(const run::Planned& planned, Pages& pages) {
  std::vector<const sync::Changes*> all;
  for (const sync::SavedPlan::Part& part : planned.plan.parts) all.push_back(part.changes.get());
  const bool is_refused =
      std::ranges::any_of(all, [](const sync::Changes* changes) { return find_refusal(*changes, 0).has_value(); });
  pages.add(fmt::format("{{\n  \"version\": {},\n  \"needs_allow_deletes\": {},\n  \"rejected\": {},\n", json_version,
                        is_refused, planned.rejected));
  sync::print_json_members(all, false, pages.printer());
  pages.add("\n}\n");
}

void print_summary(const run::Planned& planned) {
  for (const sync::SavedPlan::Part& part : planned.plan.parts) {
    const sync::Changes& changes = *part.changes;
    print_message(fmt::format("{}: {}", changes.sync,
                              changes.all.empty() ? "no changes" : describe_counts(changes.count(false), false)));
    if (const std::optional<Failure> refusal = find_refusal(changes, 0)) {
      print_message(fmt::format("warning: {}; that is refused without --allow-deletes {}", refusal->message,
                                count_removals(changes)));
    }
  }
  if (planned.rejected) print_message(spell_count(planned.rejected, "bad record") + " would go to `rejects into`");
}

ExitStatus plan_script(const Arguments& arguments) {
  if (arguments.has("--json") && arguments.has("--ldif")) throw usage_error("give --json or --ldif, not both");
  project::Workspace workspace;
  run::Session session(check::Purpose::Run);
  apply_options(arguments, session);
  session.environment.wanted = arguments.all("SYNC");
  session.connectors.context().warn = [](const std::string& message) { print_message("warning: " + message); };
  const plan::Program program = load_script(arguments.get("FILE"), workspace, session);
  const std::vector<size_t> syncs = run::choose_syncs(program, arguments.all("SYNC"));
  for (const size_t flow : arguments.has("--ldif") ? syncs : std::vector<size_t>()) {
    if (program.flows[flow].sync->is_directory) continue;
    throw usage_error(fmt::format("LDIF is for directories, and `{}` writes a table", program.flows[flow].name),
                      "use --json");
  }
  run::Planned planned = run::plan_syncs(program, syncs, session);
  if (const std::optional<std::string> path = arguments.find("--output")) {
    planned.plan.script = std::filesystem::absolute(arguments.get("FILE"));
    planned.plan.state_prefix = std::filesystem::absolute(session.connectors.context().state_prefix);
    save_plan(planned.plan, *path);
  }
  Pages pages;
  if (arguments.has("--json")) {
    print_json(planned, pages);
  } else if (arguments.has("--ldif")) {
    for (const sync::SavedPlan::Part& part : planned.plan.parts) {
      print_ldif(*part.changes, session.syncs.job_of(part.changes->sync)->reconciler().schema(), pages.printer());
    }
  } else {
    print_diff(planned.plan, pages);
  }
  pages.flush();
  print_summary(planned);
  return ExitStatus::Done;
}

}  // namespace

Command plan_command() {
  return {
      .name = "plan",
      .summary = "Show what a script's syncs would change, and write nothing",
      .parameters = with_engine_parameters(with_script_parameters({
          {"FILE", Arity::One, "The script"},
          {"SYNC", Arity::Any, "The syncs to plan (default: all)"},
          {"-o,--output", Arity::Optional, "Also save the plan, for `tenon apply`", "PLAN"},
          {"--json", Arity::Flag, "Print the changes as JSON"},
          {"--ldif", Arity::Flag, "Print a directory's changes as LDIF"},
          {"--state", Arity::Optional, "Where runs keep their state (default: .tenon beside the script)", "DIR"},
      })),
      .examples = {"tenon plan people.tenon", "tenon plan people.tenon -o tonight.plan"},
      .run = plan_script,
  };
}

}  // namespace tenon::cli
