#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "check/frame.h"

/// The conversions that a script does not spell out.
namespace tenon::check {

/// Makes the expression give the declared type. `what` names the place in a message: "the condition".
Expr coerce(Frame& frame, Expr expression, const Type& to, std::string_view what);

/// What takes a value of `from` to `to`, or nothing after reporting why not. `value` is where the value is written.
std::optional<functions::Binding> find_coercion(Frame& frame, const Type& from, const Type& to, Location value,
                                                std::string_view what);
/// The member of that name inside the text at `value`, or else all of that text.
Location member_location(const Frame& frame, Location value, std::string_view name);
/// Reports a field, at any depth, that `from` has and `to` lacks.
bool report_extra_field(Frame& frame, const Type& from, const Type& to, Location value, std::string_view what);

enum class Records : uint8_t { SameFields, AllFields };
/// Widens the expressions to one type, and gives it. `what` names them: "the branches of `if`".
Type unify(Frame& frame, std::span<Expr> expressions, std::string_view what, Records records = Records::SameFields);

/// Says that every part of the expression's value is read.
void use_whole(Frame& frame, const Expr& expression);

}  // namespace tenon::check
