#include "plan/join_keys.h"

#include <algorithm>

#include "functions/coercion.h"
#include "plan/build.h"
#include "plan/walk.h"

namespace tenon::plan {
namespace {

enum class Side : uint8_t { Neither, Left, Right, Both };

Side side_of(const Expr& expression, const Binder& item) {
  const std::set<Slot> slots = free_slots(expression);
  const size_t own = slots.count(item.slot) + slots.count(item.origin);
  if (slots.empty()) return Side::Neither;
  return own == 0 ? Side::Left : own == slots.size() ? Side::Right : Side::Both;
}

void split_conjunction(Expr condition, std::vector<Expr>& parts) {
  if (condition.kind != ExprKind::And) return parts.push_back(std::move(condition));
  for (Expr& operand : condition.operands) split_conjunction(std::move(operand), parts);
}

void add_conjunct(std::optional<Expr>& condition, Expr part) {
  const Location at = part.at;
  condition = condition ? make_expression(ExprKind::And, Kind::Bool, at, std::move(*condition), std::move(part))
                        : std::move(part);
}

/// A value that does not fit the common type equals nothing on the other side, so it becomes null and is no error.
Expr widen(Expr key, const Type& type) {
  functions::Binding binding = functions::coercion(key.type, type).value();
  if (!binding.kernel) return key;
  binding.kernel = [kernel = std::move(binding.kernel)](functions::Call& call) -> const Column& {
    Faults ignored;
    functions::Call lenient{call.rows, call.arguments, call.arena, ignored, call.now};
    return kernel(lenient);
  };
  return make_call(std::move(binding), "", std::move(key));
}

/// A key is worked out for every row of its side, so the tests that stood before it must still protect it.
Expr guard(Expr key, const std::optional<Expr>& tests) {
  if (!tests) return key;
  const Type type = key.type;
  Expr choice = make_expression(ExprKind::If, type, tests->at, *tests, std::move(key));
  choice.operands.push_back(make_constant(Value::null(type), tests->at));
  return choice;
}

}  // namespace

void extract_keys(Join& join) {
  if (!join.condition) return;
  std::vector<Expr> parts;
  split_conjunction(*std::exchange(join.condition, std::nullopt), parts);
  std::optional<Expr> left_tests;
  std::optional<Expr> right_tests;
  for (Expr& part : parts) {
    const Side side = side_of(part, join.item);
    if (side == Side::Left) add_conjunct(left_tests, part);
    if (side == Side::Right) add_conjunct(right_tests, part);
    if (side == Side::Both && part.kind == ExprKind::Call && part.name == "==") {
      const bool swapped = side_of(part.operands[0], join.item) == Side::Right;
      const Expr& left = part.operands[swapped];
      const Expr& right = part.operands[!swapped];
      const std::optional<Type> type = functions::common_type(left.type, right.type);
      if (type && side_of(left, join.item) == Side::Left && side_of(right, join.item) == Side::Right) {
        join.left_keys.push_back(guard(widen(left, *type), left_tests));
        join.right_keys.push_back(guard(widen(right, *type), right_tests));
        // Widening to a float, or inside a list or record, can make different values alike.
        if (left.type == right.type || type->is(Kind::Decimal)) continue;
      }
    }
    add_conjunct(join.condition, std::move(part));
  }
}

}  // namespace tenon::plan
