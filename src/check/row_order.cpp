#include "check/row_order.h"

#include <fmt/format.h>
#include <map>

#include "check/codes.h"
#include "plan/sync.h"

namespace tenon::check {
namespace {

/// What is known of a list's rows.
struct Rows {
  /// The source that leaves their order open, if one does.
  const plan::Source* unordered = nullptr;
  bool has_cursor = false;
};

class OrderChecker {
 public:
  explicit OrderChecker(Session& session) : session_(session) {}

  Rows of_flow(size_t index) {
    if (!flows_.contains(index)) flows_[index] = of_list(session_.program.flows[index].rows);
    return flows_[index];
  }

 private:
  Rows of_list(const Expr& list) {
    if (list.kind == ExprKind::Flow) return of_flow(list.index);
    if (list.kind == ExprKind::Source) {
      const plan::Source& source = session_.program.sources[list.index];
      const bool has_cursor = source.endpoint.options.has("cursor");
      const bool has_order = has_cursor || (source.endpoint.format != "table" && source.endpoint.format != "entries");
      return {has_order ? nullptr : &source, has_cursor};
    }
    Rows rows;
    for (size_t index = 0; list.kind == ExprKind::Union && index < list.operands.size(); ++index) {
      const Rows part = of_list(list.operands[index]);
      rows = {rows.unordered ? rows.unordered : part.unordered, rows.has_cursor || part.has_cursor};
    }
    for (const plan::Step& step : list.steps) pass(step, rows);
    return rows;
  }

  void pass(const plan::Step& step, Rows& rows) {
    const auto* from = std::get_if<plan::From>(&step.action);
    if (from && !rows.unordered && !rows.has_cursor) rows = of_list(from->input);
    if (std::holds_alternative<plan::Order>(step.action)) rows.unordered = nullptr;
    const bool is_limit = std::holds_alternative<plan::Limit>(step.action);
    if (is_limit && rows.has_cursor) {
      session_.report({codes::misplaced, step.at, "the cursor would move past the rows that this `limit` drops",
                       "to see a few rows, use `tenon preview`"});
    }
    const bool needs_order = is_limit || std::holds_alternative<plan::Distinct>(step.action) ||
                             std::holds_alternative<plan::Running>(step.action) ||
                             std::holds_alternative<plan::Extract>(step.action);
    if (!needs_order || !rows.unordered || session_.environment.purpose != Purpose::Check) return;
    session_.report({codes::no_order, step.at,
                     fmt::format("this goes by the order of the rows, and `{}` has none", rows.unordered->name),
                     "put an `order by` before it", Severity::Warning});
    rows.unordered = nullptr;
  }

  Session& session_;
  std::map<size_t, Rows> flows_;
};

}  // namespace

void check_row_order(Session& session) {
  // A flow with a mistake may be incomplete, or read itself.
  if (has_errors(session.diagnostics)) return;
  OrderChecker checker(session);
  for (size_t index = 0; const plan::Flow& flow : session.program.flows) {
    if (!checker.of_flow(index++).has_cursor || !flow.sync || flow.sync->is_feed) continue;
    session.report({codes::misplaced, flow.at,
                    "a `cursor:` gives only new rows, so all older ones would seem to be missing",
                    R"(make it a feed of changes with an `event` clause, such as `event "update"`)"});
  }
}

}  // namespace tenon::check
