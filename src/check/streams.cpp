#include "check/streams.h"

#include <fmt/format.h>
#include <algorithm>

#include "check/codes.h"
#include "formats/format.h"
#include "plan/endless.h"
#include "plan/sync.h"
#include "plan/walk.h"

namespace tenon::check {
namespace {

class StreamChecker {
 public:
  explicit StreamChecker(Session& session) : session_(session), program_(session.program) {}

  void check(plan::Flow& flow) {
    input(flow.rows);
    plan::for_each_formula(flow, [&](const Expr& formula) { whole(formula); });
    if (flow.sync && !flow.sync->is_feed && plan::is_endless(program_, flow.rows)) {
      report(flow.at, "a followed source never ends, so a sync can take it only as a feed of changes",
             R"(add an `event` clause, such as `event "update"`)");
    }
    for (auto* target : {&flow.into, &flow.rejects}) {
      if (*target) check_target((*target)->endpoint, plan::is_endless(program_, flow.rows));
    }
  }

  /// Anywhere but at the start of a flow, a list is needed whole.
  void whole(const Expr& expression) {
    if (!plan::is_endless(program_, expression)) {
      return plan::for_each_child(expression, [&](const Expr& child) { whole(child); });
    }
    report(expression.at, "these rows never end, so only the first `from` of a flow can read them",
           "to look rows up in a file, declare it again without `follow:`");
  }

 private:
  void input(const Expr& list) {
    if (!plan::is_endless(program_, list)) return whole(list);
    if (list.kind == ExprKind::Query) return query(list);
    for (const Expr& operand : list.operands) {
      input(operand);
      if (plan::is_endless(program_, operand)) continue;
      report(operand.at, "a union of followed sources cannot take one that ends", "follow this one too");
    }
  }

  void query(const Expr& list) {
    input(std::get<plan::From>(list.steps[0].action).input);
    for (const plan::Step& step : std::span(list.steps).subspan(1)) {
      plan::for_each_child(step, [&](const Expr& child) { whole(child); });
      if (!needs_whole_input(step)) continue;
      report(step.at, fmt::format("`{}` needs the whole input, and a followed source never ends", plan::kind_of(step)),
             "group by a window of time, as in `group by minute = window(e.time, 1m, late: 30s)`");
    }
    whole(list.operands[0]);
  }

  static bool needs_whole_input(const plan::Step& step) {
    if (const auto* group = std::get_if<plan::Group>(&step.action)) return !group->window;
    if (const auto* join = std::get_if<plan::Join>(&step.action)) {
      return join->kind == plan::JoinKind::Right || join->kind == plan::JoinKind::Full;
    }
    return std::holds_alternative<plan::Order>(step.action) || std::holds_alternative<plan::Distinct>(step.action);
  }

  void check_target(plan::Endpoint& target, bool follows) {
    target.follows = follows;
    if (follows && target.format == "table") check_one_database(target);
    const formats::Format* format = formats::find_format(target.format);
    if (follows && format && !format->grows) {
      report(target.at,
             fmt::format("a following flow appends to its files, and `{}` cannot be appended to", format->name),
             "write `csv`, `jsonl`, `lines` or `fixed`");
    }
    if (follows && target.options.text("mode") == "replace") {
      report(target.at, "a following flow cannot replace a table", R"(use `mode: "upsert"`, or append)");
    }
    if (!follows && target.options.has("rotate")) {
      report(target.at, "only a following flow rotates its files", "add `follow: true` to its source");
    }
    if (target.options.has("keep") && (!target.options.has("rotate") || target.options.number("keep") < 0)) {
      session_.report({codes::invalid_option, target.at, "`keep:` is a count of the files that `rotate:` sets aside"});
    }
  }

  /// The checkpoint's number is committed with the rows, and no commit spans two databases.
  void check_one_database(const plan::Endpoint& table) {
    if (!database_) database_ = table.connection.get();
    const bool is_same =
        table.connection->address.empty() ? table.connection->name == database_->name : *table.connection == *database_;
    if (is_same) return;
    report(
        table.at,
        fmt::format("the tables of following flows must share one connection, and another is in `{}`", database_->name),
        "follow the source in a second script for this database");
  }

  void report(Location at, std::string message, std::string hint) {
    session_.report({codes::never_ends, at, std::move(message), std::move(hint)});
  }

  Session& session_;
  const plan::Program& program_;
  const plan::Connection* database_ = nullptr;
};

}  // namespace

void check_streams(Session& session) {
  // A flow with a mistake may be incomplete, or read itself.
  if (has_errors(session.diagnostics)) return;
  StreamChecker checker(session);
  for (plan::Flow& flow : session.program.flows) checker.check(flow);
  for (const plan::Global& global : session.program.globals) checker.whole(global.value);
}

}  // namespace tenon::check
