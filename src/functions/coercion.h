#pragma once

#include <optional>

#include "functions/builtin.h"
#include "types/type.h"

/// The conversions that a script does not spell out.
namespace tenon::functions {

/// The type that values of both widen to, as the branches of an `if` do: null to anything, int to decimal to float,
/// lists by their items, and records with the same field names by field, in the order of `a`.
std::optional<Type> common_type(const Type& a, const Type& b);

/// Takes one argument of type `from` and gives it as `to`, or says why it cannot. It widens as `common_type` does.
/// Exact numbers also narrow, and floats become decimals, where a value that does not fit is a fault; so is a null
/// where `to` is required. Records go by name, and a field that `from` lacks is null; one that `to` lacks is an error.
/// The kernel is empty if there is nothing to do.
Bound coercion(const Type& from, const Type& to);

}  // namespace tenon::functions
