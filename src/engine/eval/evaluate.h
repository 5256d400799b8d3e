#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "base/fault.h"
#include "engine/eval/frame.h"
#include "plan/expression.h"

namespace tenon::engine {

struct ListIndex;

/// What expressions share in one run.
struct Context {
  int64_t now = 0;
  /// One row each, filled before anything reads them.
  std::vector<const Column*> globals;

  /// For the joins of nested queries to a global, each built on first use.
  std::map<const plan::Join*, std::shared_ptr<const ListIndex>> indexes;
  std::recursive_mutex index_mutex;
};

/// Works out an expression for every row of the frame. A row that fails gets a fault, and any value.
const Column& evaluate(const plan::Expr& expression, Frame& frame, Context& context, Faults& faults);

std::span<const Column*> evaluate_each(std::span<const plan::Expr> expressions, Frame& frame, Context& context,
                                       Faults& faults);

/// A piece of script for a trace: `div(100, n) (main.tenon:2)`.
std::string describe_place(Location at);

}  // namespace tenon::engine
