#include "plan/endless.h"

#include <algorithm>

namespace tenon::plan {

bool is_endless(const Endpoint& source) {
  return source.format == "topic" || source.options.flag("follow").value_or(false);
}

bool is_endless(const Program& program, const Expr& list) {
  switch (list.kind) {
    case ExprKind::Source:
      return is_endless(program.sources[list.index].endpoint);
    case ExprKind::Flow:
      return is_endless(program, program.flows[list.index].rows);
    case ExprKind::Union:
      return std::ranges::any_of(list.operands, [&](const Expr& operand) { return is_endless(program, operand); });
    case ExprKind::Query:
      return is_endless(program, std::get<From>(list.steps[0].action).input);
    default:
      return false;
  }
}

}  // namespace tenon::plan
