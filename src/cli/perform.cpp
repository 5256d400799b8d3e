#include "cli/perform.h"

#include <fmt/format.h>
#include <unistd.h>
#include <algorithm>

#include "base/codes.h"
#include "cli/progress.h"
#include "cli/quantities.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "sync/describe.h"

namespace tenon::cli {
namespace {

const run::TargetOutcome* find_target(const run::Result& result, size_t flow, bool holds_rejects) {
  const auto found = std::ranges::find_if(result.targets, [&](const run::TargetOutcome& target) {
    return target.flow == flow && target.holds_rejects == holds_rejects;
  });
  return found == result.targets.end() ? nullptr : &*found;
}

/// Null for a flow that is no sync.
const sync::Counts* find_changes(const run::Result& result, size_t flow) {
  const auto found = std::ranges::find(result.syncs, flow, &run::SyncOutcome::flow);
  return found == result.syncs.end() ? nullptr : &found->written;
}

std::string summary(const plan::Program& program, const run::Result& result, const engine::FlowOutcome& flow) {
  std::string line = fmt::format("{}: {} read, ", program.flows[flow.flow].name, spell_count(flow.read));
  const run::TargetOutcome* into = find_target(result, flow.flow, false);
  if (const sync::Counts* changes = find_changes(result, flow.flow)) {
    line += fmt::format("{} in {}", changes->total() ? describe_counts(*changes, true) : "no changes", into->name);
  } else {
    line += spell_count(flow.written) + (into ? " written to " + into->name : " passed on");
  }
  line += fmt::format(", {} rejected", spell_count(flow.rejected));
  if (const auto* rejects = find_target(result, flow.flow, true); rejects && flow.rejected)
    line += " to " + rejects->name;
  if (flow.skipped) line += fmt::format(", {} skipped", spell_count(flow.skipped));
  uint64_t misses = 0;
  for (const engine::StepOutcome& step : flow.steps) misses += step.misses.value_or(0);
  if (misses) line += fmt::format(", {} lookup {}", spell_count(misses), misses == 1 ? "miss" : "misses");
  return fmt::format("{}, {}", line, spell_seconds(flow.seconds));
}

uint64_t rows_sent(const run::Result& result, const run::TargetOutcome& target) {
  if (target.rows_kept) return *target.rows_kept;
  const auto flow = std::ranges::find(result.flows, target.flow, &engine::FlowOutcome::flow);
  if (flow == result.flows.end()) return 0;
  return target.holds_rejects ? flow->rejected : flow->written;
}

void print_aftermath(const run::Result& result) {
  std::vector<std::string> untouched;
  for (const run::TargetOutcome& target : result.targets) {
    const uint64_t rows = rows_sent(result, target);
    const sync::Counts* changes = target.holds_rejects ? nullptr : find_changes(result, target.flow);
    if (changes && changes->total()) {
      print_message(fmt::format("Already written to {}: {}", target.name, describe_counts(*changes, true)));
    } else if (changes) {
      untouched.push_back(target.name);
    } else if (target.committed || (target.is_direct && rows)) {
      print_message(fmt::format("Already written to {}: {}", target.name, spell_count(rows, "row")));
    } else if (!target.is_direct) {
      untouched.push_back(target.name);
    }
  }
  if (!untouched.empty()) print_message(fmt::format("Not written: {}", fmt::join(untouched, ", ")));
}

bool writes_to_terminal(const plan::Program& program) {
  const auto is_shown = [](const std::optional<plan::Target>& target) {
    return target && target->endpoint.path == "-";
  };
  return ::isatty(STDOUT_FILENO) && std::ranges::any_of(program.flows, [&](const plan::Flow& flow) {
           return is_shown(flow.into) || is_shown(flow.rejects);
         });
}

}  // namespace

run::Result perform(const plan::Program& program, const std::vector<size_t>& flows, run::Session& session) {
  session.watch(catch_signals());
  Progress progress(session.connectors.context().bytes_read);
  session.connectors.context().warn = [&](const std::string& message) { progress.print("warning: " + message); };
  session.on_start = [&](std::optional<uint64_t> bytes) {
    if (!writes_to_terminal(program)) progress.start(bytes);
  };
  run::Result result = run::execute(program, flows, session);
  session.connectors.context().warn = nullptr;
  session.on_start = nullptr;
  return result;
}

ExitStatus conclude(const plan::Program& program, const run::Result& result) {
  if (!result.failure) {
    for (const engine::FlowOutcome& flow : result.flows) print_message(summary(program, result, flow));
    return ExitStatus::Done;
  }
  const bool loses_nothing = std::ranges::all_of(result.targets, &run::TargetOutcome::is_direct);
  if (loses_nothing && result.failure->code == codes::cannot_write) end_if_output_is_closed();
  print_failure(*result.failure);
  print_aftermath(result);
  end_by_caught_signal();
  return result.failure->status;
}

}  // namespace tenon::cli
