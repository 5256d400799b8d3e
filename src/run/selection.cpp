#include "run/selection.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/suggest.h"
#include "base/usage_error.h"
#include "plan/walk.h"

namespace tenon::run {
namespace {

constexpr std::string_view no_target_hint =
    "end a flow with a line such as `into csv(\"out.csv\")`, or see its rows with `tenon preview`";

void add_reach(const plan::Program& program, const plan::Expr& expression, Reach& reach) {
  if (expression.kind == plan::ExprKind::Source) reach.sources.insert(expression.index);
  if (expression.kind == plan::ExprKind::Global && reach.globals.insert(expression.index).second) {
    add_reach(program, program.globals[expression.index].value, reach);
  }
  if (expression.kind == plan::ExprKind::Flow && reach.flows.insert(expression.index).second) {
    add_reach(program, program.flows[expression.index].rows, reach);
  }
  plan::for_each_child(expression, [&](const plan::Expr& child) { add_reach(program, child, reach); });
}

}  // namespace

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
  return {chosen.begin(), chosen.end()};
}

Reach find_reach(const plan::Program& program, std::span<const size_t> flows) {
  Reach reach;
  for (const size_t flow : flows)
    if (reach.flows.insert(flow).second) add_reach(program, program.flows[flow].rows, reach);
  return reach;
}

}  // namespace tenon::run
