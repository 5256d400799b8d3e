#include "cli/records.h"
#include "cli/terminal.h"
#include "ide/call_graph.h"
#include "ide/trace.h"

namespace tenon::cli {
namespace {

ExitStatus print_origins(const Arguments& arguments) {
  constexpr int deepest_indent = 20;
  project::Workspace workspace;
  const project::Scope& script = workspace.open(arguments.get("FILE"));
  if (const Diagnostics problems = ide::name_problems(script); has_errors(problems)) {
    print_diagnostics(problems);
    return ExitStatus::Usage;
  }
  std::vector<Record> records;
  std::vector<std::vector<std::string>> rows{{"NAME", "KIND", "PLACE", "WRITTEN AS"}};
  for (const ide::TraceEntry& entry : ide::trace_field(script, arguments.get("FLOW"), arguments.get("FIELD"))) {
    const std::string kind(entry.kind);
    records.push_back({{"level", int64_t{entry.level}},
                       {"kind", kind},
                       {"name", entry.name},
                       {"script", entry.at.file->path()},
                       {"line", int64_t{entry.at.line()}},
                       {"expression", entry.expression}});
    const std::string indent(2 * std::min(entry.level, deepest_indent), ' ');
    rows.push_back({indent + entry.name, kind, entry.at.to_string(), entry.expression});
  }
  print_data(arguments.has("--json") ? format_records(records) : format_columns(std::move(rows)));
  return ExitStatus::Done;
}

}  // namespace

Command trace_command() {
  return {
      .name = "trace",
      .summary = "Show where the value of a field comes from",
      .parameters = {{"FILE", Arity::One, "The script"},
                     {"FLOW", Arity::One, "A flow or sync in it"},
                     {"FIELD", Arity::One, "A field of its output, such as customer.name"},
                     json_parameter()},
      .examples = {"tenon trace orders.tenon statements customer.name"},
      .run = print_origins,
  };
}

}  // namespace tenon::cli
