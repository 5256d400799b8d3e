#include <fmt/format.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/quantities.h"
#include "cli/script.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "run/preview.h"

namespace tenon::cli {
namespace {

constexpr int64_t default_rows = 10;
constexpr int64_t most_rows = 100'000;

ExitStatus preview_script(const Arguments& arguments) {
  project::Workspace workspace;
  run::Session session(check::Purpose::Run);
  apply_options(arguments, session);
  session.connectors.context().warn = [](const std::string& message) { print_message("warning: " + message); };
  const size_t row_count = arguments.number("--rows", 1, most_rows).value_or(default_rows);
  const run::Previews previews =
      run::preview(load_script(arguments.get("FILE"), workspace, session), arguments.all("FLOW"), row_count, session);

  for (const run::Preview& table : previews.tables) {
    if (previews.failure && table.rows.empty()) continue;
    if (previews.tables.size() > 1)
      print_data(fmt::format("{}{}\n", &table == &previews.tables[0] ? "" : "\n", table.name));
    print_data(format_table(table, terminal_width(STDOUT_FILENO)));
    if (previews.failure) continue;
    const std::string count = spell_count(table.rows.size(), "row");
    print_message(table.has_more ? fmt::format("{} shown; --rows shows more", count) : count);
  }
  if (previews.failure) throw Failure(*previews.failure);
  if (previews.rejected) print_message(spell_count(previews.rejected, "bad record") + " would go to `rejects into`");
  return ExitStatus::Done;
}

}  // namespace

Command preview_command() {
  return {
      .name = "preview",
      .summary = "Show the first rows of a flow or source as a table, and write nothing",
      .parameters = with_engine_parameters(with_script_parameters({
          {"FILE", Arity::One, "The script"},
          {"FLOW", Arity::Any, "The flows or sources to show (default: the flows that have an `into`)"},
          {"-n,--rows", Arity::Optional, "How many rows to show (default: 10)", "N"},
      })),
      .examples = {"tenon preview orders.tenon", "tenon preview orders.tenon customers --rows 50"},
      .run = preview_script,
  };
}

}  // namespace tenon::cli
