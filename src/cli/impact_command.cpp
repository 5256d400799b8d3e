#include <fmt/format.h>

#include "cli/referrers.h"
#include "cli/terminal.h"

namespace tenon::cli {
namespace {

ExitStatus list_impact(const Arguments& arguments) {
  project::Workspace workspace;
  const ide::CallGraph graph(workspace, arguments.find("DIR").value_or("."));
  const std::vector<ide::Impact> found = ide::find_impact(graph, arguments.get("NAME"));
  if (arguments.has("--json")) {
    std::vector<Record> records;
    for (const ide::Impact& impact : found) {
      Record& record = records.emplace_back(record_of(impact.referrer));
      record.insert(record.end(),
                    {{"via", impact.via}, {"field", impact.field}, {"decides_rows", impact.decides_rows}});
    }
    print_data(format_records(records));
  } else if (found.empty()) {
    print_message(fmt::format("Nothing here depends on `{}`.", arguments.get("NAME")));
  } else {
    std::vector<std::vector<std::string>> rows{{"PROJECT", "PLACE", "IN", "STEP", "FIELD", "VIA"}};
    for (const ide::Impact& impact : found) {
      std::vector<std::string>& row = rows.emplace_back(cells_of(impact.referrer));
      row.push_back(impact.decides_rows ? "(which rows)" : impact.field);
      row.push_back(fmt::to_string(fmt::join(impact.via, " > ")));
    }
    print_data(format_columns(std::move(rows)));
  }
  return report_gaps(graph);
}

}  // namespace

Command impact_command() {
  return {
      .name = "impact",
      .summary = "List what a change to a function would touch, down to the targets' fields",
      .parameters = referrer_parameters(),
      .examples = {"tenon impact cleanup::tidy", "tenon impact cleanup::tidy --json"},
      .run = list_impact,
  };
}

}  // namespace tenon::cli
