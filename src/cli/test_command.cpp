#include <fmt/ranges.h>
#include <algorithm>
#include <set>

#include "base/usage_error.h"
#include "cli/command.h"
#include "cli/quantities.h"
#include "cli/script.h"
#include "cli/terminal.h"
#include "run/tests.h"

namespace tenon::cli {
namespace {

using Verdict = run::TestOutcome::Verdict;

constexpr size_t most_details = 10;

void print_outcome(const run::TestOutcome& outcome, bool verbose) {
  for (const run::TestOutcome::Problem& problem : outcome.problems) {
    print_diagnostics({&problem.diagnostic, 1});
    const size_t shown = verbose ? problem.details.size() : std::min(problem.details.size(), most_details);
    for (size_t i = 0; i < shown; ++i) print_message("  " + problem.details[i]);
    if (shown < problem.details.size()) {
      print_message(fmt::format("  and {} more; --verbose shows all", spell_count(problem.details.size() - shown)));
    }
  }
  if (!outcome.refusal.empty()) {
    return print_message(fmt::format("{}: {} is skipped: {}", outcome.at.to_string(), outcome.title, outcome.refusal));
  }
  if (!verbose || outcome.verdict == Verdict::Failed) return;
  print_message(fmt::format("{}: {} {}", outcome.at.to_string(), outcome.title,
                            outcome.verdict == Verdict::Passed ? "passed" : "needs a database"));
}

/// It connects now, so that a wrong URL is one error and not one for each example.
std::shared_ptr<const plan::Connection> connect_to(const std::string& url, run::Session& session) {
  static const std::map<std::string, std::string> kinds = {{"postgres", "postgres"},
                                                           {"postgresql", "postgres"},
                                                           {"mariadb", "mariadb"},
                                                           {"mysql", "mariadb"},
                                                           {"sqlite", "sqlite"}};
  const size_t colon = url.find(':');
  const auto kind = kinds.find(url.substr(0, colon));
  if (kind == kinds.end() || colon >= url.size() - 1) {
    throw usage_error("--on takes a URL that starts with postgresql://, mariadb:// or sqlite:");
  }
  const std::string address = kind->second == "sqlite" ? url.substr(colon + 1) : url;
  const auto connection = std::make_shared<const plan::Connection>(plan::Connection{"--on", kind->second, address});
  session.connectors.databases().database(connection).describe(connect::Statement{"SELECT 1"});
  return connection;
}

ExitStatus test_paths(const Arguments& arguments) {
  std::vector<std::string> paths = arguments.all("PATH");
  if (paths.empty()) paths.emplace_back(".");
  project::Workspace workspace;
  run::Session session(check::Purpose::Check);
  apply_options(arguments, session);
  session.environment.open = nullptr;
  const auto database = arguments.has("--on") ? connect_to(arguments.get("--on"), session) : nullptr;
  session.environment.describe = nullptr;

  std::set<const project::Scope*> seen;
  std::map<Verdict, size_t> counts;
  size_t broken = 0;
  for (const std::string& path : paths) {
    const project::Listing listing = workspace.open_all(path);
    for (const Failure& failure : listing.unreadable) print_failure(failure);
    broken += listing.unreadable.size();
    for (const project::Scope* script : listing.scopes) {
      if (!seen.insert(script).second) continue;
      if (const Diagnostics mistakes = run::compile(*script, session.environment).diagnostics; has_errors(mistakes)) {
        print_diagnostics(mistakes);
        ++broken;
        continue;
      }
      for (const run::TestOutcome& outcome : run::run_tests(*script, session, database)) {
        print_outcome(outcome, arguments.has("--verbose"));
        ++counts[outcome.verdict];
      }
    }
  }
  if (seen.empty() && !broken) throw usage_error(fmt::format("there is no .tenon file in {}", fmt::join(paths, ", ")));
  std::string summary = counts.empty() ? "no examples or tests were run"
                                       : fmt::format("{} passed, {} failed", spell_count(counts[Verdict::Passed]),
                                                     spell_count(counts[Verdict::Failed]));
  if (const size_t skipped = counts[Verdict::Skipped])
    summary += fmt::format(", {} skipped for want of {}", skipped, database ? "exact SQL" : "a database");
  if (broken) summary += fmt::format("; {} could not be checked", spell_count(broken, "file"));
  print_message(summary);
  return broken ? ExitStatus::Usage : counts[Verdict::Failed] ? ExitStatus::Failed : ExitStatus::Done;
}

}  // namespace

Command test_command() {
  return {
      .name = "test",
      .summary = "Run the `example` lines and `test` blocks, touching no data file",
      .parameters = {{"PATH", Arity::Any, "Files or folders (default: the current folder)"},
                     set_parameter(),
                     {"--on", Arity::Optional,
                      "Also run the examples in this database: postgresql://…, mariadb://… or sqlite:PATH", "URL"},
                     {"-v,--verbose", Arity::Flag, "Name each test, and show every difference"}},
      .examples = {"tenon test", "tenon test orders.tenon libraries/"},
      .run = test_paths,
  };
}

}  // namespace tenon::cli
