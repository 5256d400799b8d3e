#include "cli/file_changes.h"

#include <fmt/format.h>
#include <unistd.h>

#include "cli/terminal.h"

namespace tenon::cli {

Parameter dry_run_parameter() { return {"--dry-run", Arity::Flag, "Print the changes as a diff, and write nothing"}; }

void carry_out(const ide::Changes& changes, const Arguments& arguments) {
  if (changes.empty()) return print_message("Nothing needs to change.");
  if (arguments.has("--dry-run")) {
    for (const ide::FileChange& change : changes) {
      std::string diff = ide::unified_diff(change);
      if (isatty(STDOUT_FILENO)) {
        std::erase(diff, '\r');
        diff = printable(diff);
      }
      print_data(diff);
    }
    return;
  }
  ide::write_changes(changes);
  for (const ide::FileChange& change : changes) {
    print_message(fmt::format("{} {}", change.before ? "changed" : "created", change.shown));
  }
}

}  // namespace tenon::cli
