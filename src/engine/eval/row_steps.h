#pragma once

#include "engine/eval/batch.h"
#include "engine/eval/evaluate.h"

/// The steps that look at one row at a time, and so work alike in flows, nested queries and aggregates.
namespace tenon::engine {

/// Runs a `where`, `let` or `require`. It gives false for any other step, and leaves the batch alone.
bool run_row_step(const plan::Step& step, Batch& batch, Context& context);

/// Works out expressions, drops the rows that fail, and gives the values for the others.
std::span<const Column*> evaluate_or_drop(std::span<const plan::Expr* const> expressions, Batch& batch,
                                          Context& context);
const Column& evaluate_or_drop(const plan::Expr& expression, Batch& batch, Context& context);

/// The expressions of a step's keys.
std::vector<const plan::Expr*> key_expressions(const plan::Group& group);
std::vector<const plan::Expr*> key_expressions(const plan::Order& order);
std::vector<const plan::Expr*> key_expressions(const std::vector<plan::Expr>& keys);

/// The count of a `limit` in one row of its column, or a fault if that is null or negative.
uint64_t read_limit(const plan::Limit& limit, const Column& counts, uint32_t row, Faults& faults);

}  // namespace tenon::engine
