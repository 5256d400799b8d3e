#include "check/literals.h"

#include <fmt/format.h>
#include <algorithm>
#include <charconv>

#include "plan/build.h"

namespace tenon::check {
namespace {

/// Each of these gives an empty value for one that is out of range.
Value read_float(std::string_view text, int sign) {
  double value = 0;
  const bool fits = std::from_chars(text.begin(), text.end(), value).ec == std::errc();
  return fits ? Value::of_float(sign * value) : Value();
}

Value read_exact(std::string_view text, int sign) {
  const size_t point = text.find('.');
  const int scale = point == text.npos ? 0 : static_cast<int>(text.size() - point - 1);
  Int128 units = 0;
  int digits = 0;
  for (const char digit : text) {
    if (digit == '.' || (digit == '0' && digits == 0)) continue;
    if (++digits > max_precision) return {};
    units = units * 10 + sign * (digit - '0');
  }
  if (scale > max_precision) return {};
  if (scale == 0 && units == static_cast<int64_t>(units)) return Value::of_int(static_cast<int64_t>(units));
  return Value::of_decimal(units, Type::decimal(std::max(digits, scale), scale));
}

Value read_duration(std::string_view text) {
  int64_t count = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), count);
  const std::string_view unit(rest, text.end());
  const int64_t seconds = unit == "d" ? 86'400 : unit == "h" ? 3'600 : unit == "m" ? 60 : 1;
  const int64_t microseconds = unit == "ms" ? 1'000 : seconds * 1'000'000;
  if (error != std::errc() || __builtin_mul_overflow(count, microseconds, &count)) return {};
  return Value::of_int(count, Kind::Duration);
}

Expr check_number(Frame& frame, const Node& whole, std::string_view text, int sign) {
  const bool is_float = text.find_first_of("eE") != text.npos;
  Value value = is_float ? read_float(text, sign) : read_exact(text, sign);
  if (!value.empty()) return plan::make_constant(std::move(value), frame.at(whole));
  if (is_float) return frame.error(codes::invalid_literal, whole, "this number is beyond the range of a float");
  return frame.error(codes::invalid_literal, whole, "an exact number has at most 38 digits",
                     "add `e0` to make it a float");
}

}  // namespace

Expr check_literal(Frame& frame, const Node& node) {
  if (node.damaged) return {};
  if (node.kind == Syntax::Number) return check_number(frame, node, node.name, 1);
  Value value = node.kind == Syntax::Duration           ? read_duration(node.name)
                : node.kind == Syntax::String           ? Value::of_text(node.name)
                : node.variant == syntax::Variant::Null ? Value::null(Kind::Null)
                                                        : Value::of_bool(node.variant == syntax::Variant::True);
  if (value.empty()) return frame.error(codes::invalid_literal, node, "a duration is at most 292,000 years");
  return plan::make_constant(std::move(value), frame.at(node));
}

Expr check_negative_number(Frame& frame, const Node& minus) {
  return minus.damaged ? Expr{} : check_number(frame, minus, minus.value()->name, -1);
}

}  // namespace tenon::check
