#include "functions/exact.h"

#include "values/print.h"

namespace tenon::functions {
namespace {

template <class Stored>
bool store(Int128 units, const Type& to, Stored& stored) {
  stored = static_cast<Stored>(units);
  return std::is_same_v<Stored, int64_t> ? fits_64_bits(units) : fits_precision(units, to.precision());
}

[[gnu::cold]] NoValue does_not_fit(Row& row, const std::string& value, const Type& to) {
  return row.fail(codes::does_not_fit, "{} does not fit {}", value, to.to_string());
}

template <class Stored>
Kernel narrow(const Type& from, const Type& to) {
  if (from.is(Kind::Float)) {
    return row_kernel([to](Row& row, double x) -> Stored {
      Int128 units = 0;
      Stored stored;
      if (decimal_from_double(x, to.scale(), Rounding::Exact, units) && store(units, to, stored)) return stored;
      return does_not_fit(row, spell_float(x), to);
    });
  }
  return row_kernel([to, scale = from.scale()](Row& row, Int128 x) -> Stored {
    Int128 units = 0;
    Stored stored;
    if (rescale(x, scale, to.scale(), Rounding::Exact, units) && store(units, to, stored)) return stored;
    return does_not_fit(row, spell_decimal(x, scale), to);
  });
}

Kernel to_float(const Type& from) {
  if (from.is(Kind::Int)) return row_kernel([](int64_t x) { return static_cast<double>(x); });
  return row_kernel([scale = from.scale()](Int128 x) { return decimal_to_double(x, scale); });
}

Kernel widen(const Type& from, int scale) {
  const Int128 factor = powers_of_ten[scale - from.scale()];
  if (from.is(Kind::Int)) return row_kernel([factor](int64_t x) { return x * factor; });
  return factor == 1 ? Kernel() : row_kernel([factor](Int128 x) { return x * factor; });
}

}  // namespace

std::string spell_decimal(Int128 units, int scale) {
  char text[most_printed_bytes + padding];
  return {text, print_decimal(text, units, scale)};
}

std::string spell_float(double value) {
  char text[most_printed_bytes + padding];
  return {text, print_float(text, value)};
}

Binding number_conversion(const Type& from, const Type& to) {
  Binding binding{.arguments = {from}, .result = to, .can_fail = false};
  if (from == to) return binding;
  if (to.is(Kind::Float)) {
    binding.kernel = to_float(from);
  } else if (!from.is(Kind::Float) && to.is(Kind::Decimal) && to.scale() >= from.scale() &&
             whole_digits(to) >= whole_digits(from)) {
    binding.kernel = widen(from, to.scale());
  } else {
    binding.can_fail = true;
    binding.kernel = to.is(Kind::Int) ? narrow<int64_t>(from, to) : narrow<Int128>(from, to);
    if (from.is(Kind::Int)) binding.kernel = chain(widen(from, 0), std::move(binding.kernel));
  }
  return binding;
}

}  // namespace tenon::functions
