#include <fmt/format.h>
#include <set>

#include "base/usage_error.h"
#include "cli/command.h"
#include "cli/quantities.h"
#include "cli/terminal.h"
#include "ide/changes.h"
#include "project/script_files.h"
#include "project/workspace.h"
#include "syntax/formatter.h"
#include "syntax/parser.h"

namespace tenon::cli {
namespace {

ExitStatus format_stream(bool only_check) {
  const auto tree = syntax::parse(SourceFile("-", project::read_script("/dev/stdin", "standard input")));
  print_diagnostics(tree->diagnostics());
  if (tree->root().damaged) return ExitStatus::Usage;
  const std::string text = syntax::format(*tree);
  if (only_check) return text == tree->file().text() ? ExitStatus::Done : ExitStatus::Failed;
  print_data(text);
  return ExitStatus::Done;
}

ExitStatus format_paths(const Arguments& arguments) {
  const bool only_check = arguments.has("--check");
  std::vector<std::string> paths = arguments.all("PATH");
  if (paths.empty()) paths.emplace_back(".");
  if (paths.size() == 1 && paths[0] == "-") return format_stream(only_check);
  project::Workspace workspace;
  std::set<const project::Scope*> seen;
  ide::Changes changes;
  bool has_mistakes = false;
  for (const std::string& path : paths) {
    const project::Listing listing = workspace.open_all(path);
    for (const Failure& failure : listing.unreadable) print_failure(failure);
    has_mistakes |= !listing.unreadable.empty();
    for (const project::Scope* scope : listing.scopes) {
      if (!seen.insert(scope).second) continue;
      print_diagnostics(scope->tree().diagnostics());
      has_mistakes |= scope->tree().root().damaged;
      const SourceFile& file = scope->file();
      if (std::string text = syntax::format(scope->tree()); text != file.text()) {
        changes.push_back({scope->path(), file.path(), file.text(), {{scope->tree().root().span, std::move(text)}}});
      }
    }
  }
  if (seen.empty() && !has_mistakes)
    throw usage_error(fmt::format("there is no .tenon file in {}", fmt::join(paths, ", ")));
  if (only_check) {
    for (const ide::FileChange& change : changes) print_data(printable(change.shown) + '\n');
  } else {
    ide::write_changes(changes);
  }
  print_message(fmt::format("{} of {} {}", spell_count(changes.size()), spell_count(seen.size(), "file"),
                            only_check ? "would change" : "changed"));
  if (has_mistakes) return ExitStatus::Usage;
  return only_check && !changes.empty() ? ExitStatus::Failed : ExitStatus::Done;
}

}  // namespace

Command fmt_command() {
  return {
      .name = "fmt",
      .summary = "Give scripts and libraries the standard layout",
      .parameters = {{"PATH", Arity::Any, "Files or folders (default: the current folder), or - for standard input"},
                     {"--check", Arity::Flag,
                      "Write nothing; list the files that would change, and exit with 1 if any"}},
      .examples = {"tenon fmt", "tenon fmt --check orders.tenon libraries/"},
      .run = format_paths,
  };
}

}  // namespace tenon::cli
