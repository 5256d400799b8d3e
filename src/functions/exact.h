#pragma once

#include <string>

#include "functions/site.h"
#include "values/decimal.h"

/// What the functions on ints and decimals share.
namespace tenon::functions {

/// The fewest places of a quotient or an average.
inline constexpr int least_quotient_scale = 6;

/// The digits before the point of an int or a decimal.
inline int whole_digits(const Type& type) { return type.is(Kind::Int) ? 19 : type.precision() - type.scale(); }

/// The decimal that holds every value of an int or a decimal.
inline Type as_decimal(const Type& type) { return Type::decimal(whole_digits(type) + type.scale(), type.scale()); }

inline Type computed_decimal(int scale) { return Type::decimal(max_precision, scale); }

std::string spell_decimal(Int128 units, int scale);
std::string spell_float(double value);

/// From one type of number to another, where a value that does not fit is a fault. The kernel is empty if the stored
/// values stay as they are.
Binding number_conversion(const Type& from, const Type& to);

}  // namespace tenon::functions
