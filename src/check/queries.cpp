#include "check/queries.h"

#include <utility>

#include "check/expressions.h"
#include "check/steps.h"
#include "plan/build.h"

namespace tenon::check {
namespace {

/// Checks one step, and puts before it whatever in it looks at the rows so far.
void with_running(Chain& chain, const Node& step, const std::function<void()>& check) {
  plan::Running running;
  const size_t position = chain.steps.size();
  // The first input is worked out by the step around the query.
  plan::Running* outer = chain.frame.running;
  if (position > 0) chain.frame.running = &running;
  check();
  chain.frame.running = outer;
  if (running.entries.empty()) return;
  chain.steps.insert(chain.steps.begin() + static_cast<ptrdiff_t>(position),
                     plan::Step{.at = chain.frame.at(step), .action = std::move(running)});
}

plan::Binder* find_binder(plan::Step& step) {
  if (auto* from = std::get_if<plan::From>(&step.action)) return &from->item;
  auto* join = std::get_if<plan::Join>(&step.action);
  return join ? &join->item : nullptr;
}

}  // namespace

void check_steps(Chain& chain, const Node& node) {
  for (const Node* step : node.children) {
    const StepChecker check = find_step_checker(step->kind);
    if (!check) continue;
    with_running(chain, *step, [&] {
      chain.steps.push_back({std::string(step->label()), chain.frame.at(*step), check(chain, *step)});
    });
  }
}

Expr finish_chain(Chain chain, Expr row, Location at) {
  Frame& frame = chain.frame;
  frame.names.resize(chain.first_name);
  if (chain.steps.empty() || !std::holds_alternative<plan::From>(chain.steps[0].action)) return {};
  for (plan::Step& step : chain.steps) {
    plan::Binder* item = find_binder(step);
    if (item && frame.origins.contains(item->slot)) item->origin = frame.origins[item->slot];
  }
  const Type type = Type::list(row.type);
  Expr query = plan::make_expression(ExprKind::Query, type, at, std::move(row));
  query.steps = std::move(chain.steps);
  return query;
}

Expr check_query(Frame& frame, const Node& node) {
  Chain chain{frame, frame.names.size()};
  check_steps(chain, node);
  Expr row;
  const Node* first = node.child(Syntax::From);
  if (const Node* map = node.child(Syntax::Map)) {
    with_running(chain, *map, [&] { row = check_expression(frame, *map->value()); });
  } else if (const Name* name = first && !node.damaged ? frame.find(first->name) : nullptr) {
    row = plan::make_reference(ExprKind::Variable, name->slot, name->type, frame.name_at(*first));
  } else if (const Node* extract = node.child(Syntax::Extract); extract && !node.damaged) {
    frame.error(codes::misplaced, *extract, "after `extract`, a flow needs a `map`",
                "its rows hold only the parts, so say which fields to yield");
  }
  return finish_chain(std::move(chain), std::move(row), frame.at(node));
}

}  // namespace tenon::check
