#pragma once

#include <functional>
#include <string_view>

#include "check/frame.h"

namespace tenon::check {

Expr check_expression(Frame& frame, const Node& node);
/// A bool. `what` names it in a message: "the condition of `where`".
Expr check_condition(Frame& frame, const Node& node, std::string_view what);

/// Values that are worked out once, in order, before an expression that reads them.
class HeldValues {
 public:
  explicit HeldValues(Frame& frame) : frame_(frame) {}

  /// Gives an expression for the value that may be copied.
  Expr hold(Expr value);
  void hold_in(plan::Slot slot, Expr value);
  Expr around(Expr result);

 private:
  Frame& frame_;
  std::vector<Expr> lets_;
};

/// Works `value` out once. `body` gets an expression for it that may be copied.
Expr with_value(Frame& frame, Expr value, const std::function<Expr(const Expr&)>& body);
Expr make_if(Expr condition, Expr then, Expr otherwise, Location at);

}  // namespace tenon::check
