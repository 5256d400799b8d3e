#include "engine/eval/row_steps.h"

#include <fmt/format.h>

#include "base/codes.h"
#include "base/secrets.h"

namespace tenon::engine {
namespace {

void run_require(const plan::Require& require, Batch& batch, Context& context) {
  Faults faults;
  const uint8_t* holds = truth(evaluate(require.condition, *batch.frame, context, faults));
  const RowNumbers failed = rows_where_not(batch.arena(), holds, batch.size());
  if (!failed.empty()) {
    const size_t known = faults.size();
    const Column& messages = evaluate(require.message, batch.frame->select(failed), context, faults);
    for (Fault& fault : std::span(faults).subspan(known)) fault.row = failed[fault.row];
    const std::string place = describe_place(require.condition.at);
    for (size_t i = 0; i < failed.size(); ++i) {
      const std::string_view message = messages.is_null(i) ? "the requirement is not met" : messages.texts()[i];
      faults.push_back({failed[i], codes::requirement_failed, hide_secrets(message), {}, place});
    }
  }
  batch.drop_faulty(std::move(faults));
}

}  // namespace

bool run_row_step(const plan::Step& step, Batch& batch, Context& context) {
  Faults faults;
  if (const auto* where = std::get_if<plan::Where>(&step.action)) {
    const uint8_t* holds = truth(evaluate(where->condition, *batch.frame, context, faults));
    batch.keep_where(holds, std::move(faults));
  } else if (const auto* let = std::get_if<plan::Let>(&step.action)) {
    batch.frame->bind(let->slot, &evaluate(let->value, *batch.frame, context, faults));
    batch.drop_faulty(std::move(faults));
  } else if (const auto* require = std::get_if<plan::Require>(&step.action)) {
    run_require(*require, batch, context);
  } else {
    return false;
  }
  return true;
}

std::span<const Column*> evaluate_or_drop(std::span<const plan::Expr* const> expressions, Batch& batch,
                                          Context& context) {
  Faults faults;
  const std::span columns(batch.arena().allocate<const Column*>(expressions.size()), expressions.size());
  for (size_t i = 0; i < columns.size(); ++i) columns[i] = &evaluate(*expressions[i], *batch.frame, context, faults);
  batch.drop_faulty(std::move(faults), columns);
  return columns;
}

const Column& evaluate_or_drop(const plan::Expr& expression, Batch& batch, Context& context) {
  const plan::Expr* const expressions[] = {&expression};
  return *evaluate_or_drop(expressions, batch, context)[0];
}

std::vector<const plan::Expr*> key_expressions(const plan::Group& group) {
  std::vector<const plan::Expr*> expressions;
  for (const plan::Let& key : group.keys) expressions.push_back(&key.value);
  return expressions;
}

std::vector<const plan::Expr*> key_expressions(const plan::Order& order) {
  std::vector<const plan::Expr*> expressions;
  for (const plan::Order::Key& key : order.keys) expressions.push_back(&key.value);
  return expressions;
}

std::vector<const plan::Expr*> key_expressions(const std::vector<plan::Expr>& keys) {
  std::vector<const plan::Expr*> expressions;
  for (const plan::Expr& key : keys) expressions.push_back(&key);
  return expressions;
}

uint64_t read_limit(const plan::Limit& limit, const Column& counts, uint32_t row, Faults& faults) {
  const int64_t count = counts.ints()[row];
  if (!counts.is_null(row) && count >= 0) return static_cast<uint64_t>(count);
  faults.push_back({row,
                    codes::invalid_argument,
                    fmt::format("a limit must be 0 or more, not {}", count < 0 ? std::to_string(count) : "null"),
                    {},
                    describe_place(limit.count.at)});
  return 0;
}

}  // namespace tenon::engine
