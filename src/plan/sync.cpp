#include "plan/sync.h"

#include "plan/program.h"

namespace tenon::plan {

void for_each_formula(const Flow& flow, const std::function<void(Expr&)>& visit) {
  if (!flow.sync) return;
  const auto visit_if_any = [&](std::optional<Expr>& formula) {
    if (formula) visit(*formula);
  };
  for (Let& let : flow.sync->late_lets) visit(let.value);
  visit_if_any(flow.sync->dn);
  for (Sync::Watch& watch : flow.sync->watches) visit(watch.digest);
  for (Sync::Rule& rule : flow.sync->rules) {
    visit_if_any(rule.condition);
    for (Sync::Action& action : rule.actions) {
      for (auto* formula : {&action.condition, &action.value, &action.otherwise}) visit_if_any(*formula);
    }
  }
}

}  // namespace tenon::plan
