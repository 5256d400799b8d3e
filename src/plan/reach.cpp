#include "plan/reach.h"

#include "plan/sync.h"
#include "plan/walk.h"

namespace tenon::plan {
namespace {

void add_reach(const Program& program, const Expr& expression, Reach& reach) {
  if (expression.kind == ExprKind::Source) reach.sources.insert(expression.index);
  if (expression.kind == ExprKind::Global && reach.globals.insert(expression.index).second) {
    add_reach(program, program.globals[expression.index].value, reach);
  }
  if (expression.kind == ExprKind::Flow && reach.flows.insert(expression.index).second) {
    add_reach(program, program.flows[expression.index].rows, reach);
  }
  for_each_child(expression, [&](const Expr& child) { add_reach(program, child, reach); });
}

}  // namespace

Reach find_reach(const Program& program, std::span<const size_t> flows) {
  Reach reach;
  for (const size_t flow : flows) {
    if (reach.flows.insert(flow).second) add_reach(program, program.flows[flow].rows, reach);
    for_each_formula(program.flows[flow], [&](const Expr& formula) { add_reach(program, formula, reach); });
  }
  return reach;
}

}  // namespace tenon::plan
