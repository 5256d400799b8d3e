#include "run/selection.h"

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>

#include "base/suggest.h"
#include "base/usage_error.h"

namespace tenon::run {
namespace {

constexpr std::string_view no_target_hint =
    "end a flow with a line such as `into csv(\"out.csv\")`, or see its rows with `tenon preview`";

/// All flows share their source's cursor, so one that stayed out would never see the rows of this run.
void refuse_to_leave_flows_behind(const plan::Program& program, const std::vector<size_t>& chosen) {
  const Reach read = find_reach(program, chosen);
  for (size_t flow = 0; flow < program.flows.size(); ++flow) {
    if (!program.flows[flow].into || std::ranges::count(chosen, flow)) continue;
    for (const size_t source : find_reach(program, {&flow, 1}).sources) {
      if (!read.sources.contains(source) || !program.sources[source].endpoint.options.has("cursor")) continue;
      throw usage_error(fmt::format("`{}` shares the cursor of `{}`, and would miss the rows of this run",
                                    program.flows[flow].name, program.sources[source].name),
                        "run it too, or declare a source of its own for it");
    }
  }
}

/// A target may replace the file that it was made from, but the rejects are only a few of its rows.
void refuse_rejects_over_sources(const plan::Program& program, const std::vector<size_t>& chosen) {
  for (const size_t source : find_reach(program, chosen).sources) {
    for (const size_t flow : chosen) {
      const std::optional<plan::Target>& rejects = program.flows[flow].rejects;
      if (!rejects || !is_same_file(rejects->endpoint.path, program.sources[source].endpoint.path)) continue;
      throw usage_error(fmt::format("the rejects of `{}` would replace {}, which `{}` reads", program.flows[flow].name,
                                    rejects->endpoint.path, program.sources[source].name),
                        "give them a file of their own");
    }
  }
}

}  // namespace

bool is_same_file(const std::string& path, const std::string& other) {
  if (path.empty() || other.empty() || path == "-" || other == "-") return false;
  std::error_code unresolved;
  const auto resolve = [&](const std::string& name) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(name), unresolved);
  };
  const std::filesystem::path file = resolve(path);
  return !file.empty() && file == resolve(other) &&
         !std::filesystem::is_other(std::filesystem::status(file, unresolved));
}

size_t find_flow(const plan::Program& program, const std::string& name) {
  std::vector<std::string> names;
  for (const plan::Flow& flow : program.flows) {
    if (flow.name == name) return names.size();
    names.push_back(flow.name);
  }
  std::string hint = did_you_mean(name, names);
  if (hint.empty() && !names.empty()) hint = fmt::format("its flows are `{}`", fmt::join(names, "`, `"));
  throw usage_error(fmt::format("the script has no flow `{}`", name), hint);
}

std::vector<size_t> choose_flows(const plan::Program& program, std::span<const std::string> names) {
  std::set<size_t> chosen;
  for (const std::string& name : names) {
    const size_t flow = find_flow(program, name);
    if (!program.flows[flow].into) {
      throw usage_error(fmt::format("the flow `{}` has no `into`", name), std::string(no_target_hint));
    }
    chosen.insert(flow);
  }
  for (size_t flow = 0; names.empty() && flow < program.flows.size(); ++flow)
    if (program.flows[flow].into) chosen.insert(flow);
  if (chosen.empty()) throw usage_error("there is nothing to run: no flow has an `into`", std::string(no_target_hint));
  std::vector<size_t> flows(chosen.begin(), chosen.end());
  refuse_to_leave_flows_behind(program, flows);
  refuse_rejects_over_sources(program, flows);
  return flows;
}

}  // namespace tenon::run
