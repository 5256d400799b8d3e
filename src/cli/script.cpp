#include "cli/script.h"

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>

#include "base/usage_error.h"
#include "cli/script_errors.h"
#include "cli/terminal.h"
#include "run/data_file.h"

namespace tenon::cli {
namespace {

constexpr int64_t most_threads = 1024;
constexpr int64_t least_memory = int64_t{1} << 20;

size_t read_memory(const std::string& text) {
  if (const auto bytes = parse_size(text); bytes >= least_memory) return *bytes;
  throw usage_error(fmt::format("--memory takes a size of 1M or more, such as 256M or 2G, not {}", quote_value(text)));
}

run::Pushdown read_pushdown(const std::string& text) {
  if (text == "auto") return run::Pushdown::Auto;
  if (text == "off") return run::Pushdown::Off;
  if (text == "require") return run::Pushdown::Require;
  throw usage_error(fmt::format("--pushdown takes auto, off or require, not {}", quote_value(text)));
}

const project::Scope& open_script(const std::string& path, project::Workspace& workspace) {
  if (run::format_by_extension(path)) {
    throw usage_error(fmt::format("{} is a data file, not a script", path),
                      fmt::format("`tenon infer {}` writes the start of a script for it", path));
  }
  try {
    return workspace.open(path);
  } catch (Failure& failure) {
    failure.status = ExitStatus::Usage;
    throw;
  }
}

}  // namespace

Parameter set_parameter() { return {"--set", Arity::Any, "Give a param its value", "NAME=VALUE"}; }

Parameter pushdown_parameter() {
  return {"--pushdown", Arity::Optional, "Which steps run in a source's database: auto (default), off or require",
          "MODE"};
}

Parameter allow_deletes_parameter() {
  return {"--allow-deletes", Arity::Optional, "Let each sync delete or retire up to this many entries", "N"};
}

std::vector<Parameter> with_script_parameters(std::vector<Parameter> parameters) {
  parameters.push_back(set_parameter());
  parameters.push_back({"--in", Arity::Any, "Read a source from this path; - is standard input", "SOURCE=PATH"});
  return parameters;
}

std::vector<Parameter> with_engine_parameters(std::vector<Parameter> parameters) {
  parameters.push_back({"--threads", Arity::Optional, "Threads to work with (default: one for each core)", "N"});
  parameters.push_back(
      {"--memory", Arity::Optional, "Spill to TMPDIR near this size, such as 256M (default: half of all)", "SIZE"});
  return parameters;
}

check::Environment::Assignments read_assignments(const Arguments& arguments, std::string_view option) {
  const auto pairs = arguments.pairs(option);
  return {pairs.begin(), pairs.end()};
}

void apply_options(const Arguments& arguments, run::Session& session) {
  session.environment.params = read_assignments(arguments, "--set");
  session.environment.inputs = read_assignments(arguments, "--in");
  session.environment.outputs = read_assignments(arguments, "--out");
  session.environment.wanted = arguments.all("FLOW");
  if (const auto threads = arguments.number("--threads", 1, most_threads)) session.settings.threads = *threads;
  if (const auto memory = arguments.find("--memory")) session.settings.memory = read_memory(*memory);
  if (const std::optional<std::filesystem::path> script = arguments.find("FILE")) {
    const std::filesystem::path folder = arguments.find("--state").value_or(script->parent_path() / ".tenon");
    session.connectors.context().state_prefix = folder / script->stem();
  }
  if (const auto mode = arguments.find("--pushdown")) session.pushdown = read_pushdown(*mode);
  session.syncs.allowed_deletes = arguments.number("--allow-deletes", 0).value_or(0);
  session.syncs.keeps_changes = arguments.has("--report");
  session.settings.max_rejects = arguments.number("--max-rejects", 0);
}

plan::Program load_script(const std::string& path, project::Workspace& workspace, const run::Session& session) {
  check::Checked checked = run::compile(open_script(path, workspace), session.environment);
  print_diagnostics(checked.diagnostics);
  const auto error = std::ranges::find(checked.diagnostics, Severity::Error, &Diagnostic::severity);
  if (error != checked.diagnostics.end()) throw ScriptErrors(*error);
  if (checked.failure) throw Failure(*checked.failure);
  if (!checked.program)
    throw Failure(
        codes::cannot_read,
        "a source takes its fields from a file that is missing or is a pipe; name a sample with --in SOURCE=PATH");
  return std::move(*checked.program);
}

}  // namespace tenon::cli
