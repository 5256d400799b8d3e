#include <fmt/format.h>
#include <algorithm>

#include "base/usage_error.h"
#include "cli/command.h"
#include "cli/quantities.h"
#include "cli/script.h"
#include "cli/terminal.h"
#include "run/check_all.h"

namespace tenon::cli {
namespace {

ExitStatus check_paths(const Arguments& arguments) {
  std::vector<std::string> paths = arguments.all("PATH");
  if (paths.empty()) paths.emplace_back(".");
  const run::Findings findings = run::check_all(paths, read_assignments(arguments, "--set"));
  if (findings.file_count == 0 && findings.unreadable.empty()) {
    throw usage_error(fmt::format("there is no .tenon file in {}", fmt::join(paths, ", ")));
  }
  print_diagnostics(findings.diagnostics);
  for (const Failure& failure : findings.unreadable) print_failure(failure);

  const size_t warnings = std::ranges::count(findings.diagnostics, Severity::Warning, &Diagnostic::severity);
  const size_t errors = findings.diagnostics.size() - warnings + findings.unreadable.size();
  print_message(fmt::format("{} checked: {}{}", spell_count(findings.file_count, "file"),
                            errors ? spell_count(errors, "error") : "no errors",
                            warnings ? ", " + spell_count(warnings, "warning") : ""));
  return errors ? ExitStatus::Usage : ExitStatus::Done;
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .summary = "Find the mistakes in scripts and libraries, without running them",
      .parameters = {{"PATH", Arity::Any, "Files or folders (default: the current folder)"}, set_parameter()},
      .examples = {"tenon check", "tenon check orders.tenon libraries/"},
      .run = check_paths,
  };
}

}  // namespace tenon::cli
