#include <fmt/format.h>

#include "cli/referrers.h"
#include "cli/terminal.h"

namespace tenon::cli {
namespace {

ExitStatus list_referrers(const Arguments& arguments) {
  project::Workspace workspace;
  const ide::CallGraph graph(workspace, arguments.find("DIR").value_or("."));
  const std::vector<ide::Referrer> found = ide::find_referrers(graph, arguments.get("NAME"));
  if (arguments.has("--json")) {
    std::vector<Record> records;
    for (const ide::Referrer& referrer : found) records.push_back(record_of(referrer));
    print_data(format_records(records));
  } else if (found.empty()) {
    print_message(fmt::format("Nothing here uses `{}`.", arguments.get("NAME")));
  } else {
    std::vector<std::vector<std::string>> rows{{"PROJECT", "PLACE", "IN", "STEP", "COMMENT"}};
    for (const ide::Referrer& referrer : found) rows.emplace_back(cells_of(referrer)).push_back(referrer.comment);
    print_data(format_columns(std::move(rows)));
  }
  return report_gaps(graph);
}

}  // namespace

Command refs_command() {
  return {
      .name = "refs",
      .summary = "List the calls of a function, in every project",
      .parameters = referrer_parameters(),
      .examples = {"tenon refs cleanup::tidy", "tenon refs boxed billing/ --json"},
      .run = list_referrers,
  };
}

}  // namespace tenon::cli
