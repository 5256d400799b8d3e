#include <algorithm>
#include <cmath>

#include "functions/catalog.h"
#include "functions/exact.h"
#include "functions/time_arithmetic.h"

namespace tenon::functions {
namespace {

[[gnu::cold]] NoValue int_overflow(Row& row, int64_t a, char symbol, int64_t b) {
  return row.fail(codes::overflow, "{} {} {} overflows an int", a, symbol, b);
}

[[gnu::cold]] NoValue division_by_zero(Row& row) { return row.fail(codes::division_by_zero, "division by zero"); }

struct Scales {
  int left;
  int right;

  [[gnu::cold]] NoValue overflow(Row& row, Int128 a, char symbol, Int128 b) const {
    return row.fail(codes::overflow, "{} {} {} overflows the 38 digits of a decimal", spell_decimal(a, left), symbol,
                    spell_decimal(b, right));
  }
};

double checked_float(Row& row, double a, char symbol, double b, double result) {
  if (!std::isinf(result) || std::isinf(a) || std::isinf(b)) [[likely]]
    return result;
  return row.fail(codes::overflow, "{} {} {} overflows a float", spell_float(a), symbol, spell_float(b));
}

/// The kind of number that the operator works in, or `Invalid` if an operand is no number.
Kind settle_numbers(Site& site) {
  const auto is_number = [&](size_t i) { return site.type(i).is_number() || site.kind(i) == Kind::Null; };
  if (!is_number(0) || !is_number(1)) return Kind::Invalid;
  const Kind kind = std::max({site.kind(0), site.kind(1), Kind::Int});
  for (const size_t i : {0, 1}) {
    if (kind == Kind::Float || site.kind(i) == Kind::Null) site.widen(i, kind == Kind::Float ? kind : Kind::Int);
  }
  if (kind != Kind::Decimal) site.binding.result = kind;
  return kind;
}

Scales widen_to_decimals(Site& site) {
  for (const size_t i : {0, 1}) site.widen(i, as_decimal(site.type(i)));
  return {site.type(0).scale(), site.type(1).scale()};
}

/// Gives the kernel, or says that the operator does not take these types.
Kernel or_reject(const Site& site, Kernel kernel) {
  if (kernel) return kernel;
  const auto has = [&](Kind kind) { return site.kind(0) == kind || site.kind(1) == kind; };
  std::string hint;
  if (has(Kind::Text)) hint = "convert text with `int(…)` or `decimal(…, 9, 2)`";
  if (has(Kind::Text) && site.name() == "+") hint = "join text with `||`, or " + hint;
  if (has(Kind::Date) && has(Kind::Int)) hint = "write `add_days(date, n)`, or a duration such as `30d`";
  if (has(Kind::List)) hint = "for each item of a list, write `from x in LIST map …`; for their total, `sum(…)`";
  site.reject(
      std::nullopt,
      fmt::format("`{}` cannot take {} and {}", site.name(), site.type(0).to_string(), site.type(1).to_string()), hint);
}

template <char Symbol>
Kernel add_exactly(Site& site) {
  constexpr int sign = Symbol == '+' ? 1 : -1;
  const int scale = std::max(site.type(0).scale(), site.type(1).scale());
  const int digits = std::max(whole_digits(site.type(0)), whole_digits(site.type(1))) + scale;
  const Scales scales = widen_to_decimals(site);
  site.binding.result = computed_decimal(scale);
  const Int128 a_factor = powers_of_ten[scale - scales.left];
  const Int128 b_factor = sign * powers_of_ten[scale - scales.right];
  Kernel kernel = site.each_row([=](Row& row, Int128 a, Int128 b) -> Int128 {
    Int128 x = 0;
    Int128 y = 0;
    if (multiply_decimals(a, a_factor, x) && multiply_decimals(b, b_factor, y) && add_decimals(x, y, x)) [[likely]]
      return x;
    if (add_decimals(a, scales.left, sign * b, scales.right, x)) return x;
    return scales.overflow(row, a, Symbol, b);
  });
  site.binding.can_fail = digits >= max_precision;
  return kernel;
}

template <char Symbol>
Kernel bind_sum(Site& site) {
  switch (settle_numbers(site)) {
    case Kind::Int:
      return site.each_row([](Row& row, int64_t a, int64_t b) -> int64_t {
        int64_t sum = 0;
        if (Symbol == '+' ? __builtin_add_overflow(a, b, &sum) : __builtin_sub_overflow(a, b, &sum)) {
          return int_overflow(row, a, Symbol, b);
        }
        return sum;
      });
    case Kind::Decimal:
      return add_exactly<Symbol>(site);
    case Kind::Float:
      return site.each_row(
          [](Row& row, double a, double b) { return checked_float(row, a, Symbol, b, Symbol == '+' ? a + b : a - b); });
    default:
      return or_reject(site, add_times(site, Symbol == '-'));
  }
}

template <class A, class B>
Kernel multiply_exactly(Site& site) {
  const Scales scales{site.type(0).scale(), site.type(1).scale()};
  const int scale = scales.left + scales.right;
  if (scale > max_precision) {
    site.reject(std::nullopt, fmt::format("this product would have {} places, and a decimal has at most 38", scale),
                "round one side first, as in `round(x, 6)`");
  }
  site.binding.result = computed_decimal(scale);
  Kernel kernel = site.each_row([scales](Row& row, A a, B b) -> Int128 {
    Int128 product = 0;
    if (multiply_decimals(a, b, product)) return product;
    return scales.overflow(row, a, '*', b);
  });
  site.binding.can_fail = whole_digits(site.type(0)) + whole_digits(site.type(1)) + scale > max_precision;
  return kernel;
}

Kernel bind_product(Site& site) {
  switch (settle_numbers(site)) {
    case Kind::Int:
      return site.each_row([](Row& row, int64_t a, int64_t b) -> int64_t {
        int64_t product = 0;
        if (__builtin_mul_overflow(a, b, &product)) return int_overflow(row, a, '*', b);
        return product;
      });
    case Kind::Decimal:
      if (site.kind(0) == Kind::Int) return multiply_exactly<int64_t, Int128>(site);
      if (site.kind(1) == Kind::Int) return multiply_exactly<Int128, int64_t>(site);
      return multiply_exactly<Int128, Int128>(site);
    case Kind::Float:
      return site.each_row([](Row& row, double a, double b) { return checked_float(row, a, '*', b, a * b); });
    default:
      return or_reject(site, multiply_duration(site));
  }
}

Kernel divide_exactly(Site& site, int scale, Rounding rounding) {
  const Scales scales = widen_to_decimals(site);
  site.binding.result = computed_decimal(scale);
  return site.each_row([=](Row& row, Int128 a, Int128 b) -> Int128 {
    if (b == 0) return division_by_zero(row);
    Int128 quotient = 0;
    if (divide_decimals(a, b, scale - scales.left + scales.right, rounding, quotient)) return quotient;
    return scales.overflow(row, a, '/', b);
  });
}

double divide_floats(Row& row, double a, double b) {
  if (b == 0 && !std::isnan(a)) return division_by_zero(row);
  return checked_float(row, a, '/', b, a / b);
}

Kernel bind_quotient(Site& site) {
  switch (settle_numbers(site)) {
    case Kind::Invalid:
      return or_reject(site, divide_duration(site));
    case Kind::Float:
      return site.each_row([](Row& row, double a, double b) { return divide_floats(row, a, b); });
    default:
      return divide_exactly(site, std::max(site.type(0).scale(), least_quotient_scale), Rounding::HalfAway);
  }
}

Kernel bind_whole_quotient(Site& site) {
  switch (settle_numbers(site)) {
    case Kind::Int:
      return site.each_row([](Row& row, int64_t a, int64_t b) -> int64_t {
        if (b == 0) return division_by_zero(row);
        if (b == -1 && a == INT64_MIN) return int_overflow(row, a, '/', b);
        return a / b;
      });
    case Kind::Float:
      return site.each_row([](Row& row, double a, double b) { return std::trunc(divide_floats(row, a, b)) + 0.0; });
    default:
      return divide_exactly(site, 0, Rounding::TowardZero);
  }
}

Kernel bind_remainder(Site& site) {
  switch (settle_numbers(site)) {
    case Kind::Int:
      return site.each_row([](Row& row, int64_t a, int64_t b) -> int64_t {
        if (b == 0) return division_by_zero(row);
        return b == -1 ? 0 : a % b;
      });
    case Kind::Decimal: {
      const Scales scales = widen_to_decimals(site);
      site.binding.result = computed_decimal(std::max(scales.left, scales.right));
      return site.each_row([scales](Row& row, Int128 a, Int128 b) -> Int128 {
        if (b == 0) return division_by_zero(row);
        return decimal_remainder(a, scales.left, b, scales.right);
      });
    }
    case Kind::Float:
      return site.each_row([](Row& row, double a, double b) -> double {
        if (b == 0) return division_by_zero(row);
        return std::fmod(a, b);
      });
    default:
      return or_reject(site, {});
  }
}

Kernel bind_negation(Site& site) {
  site.binding.result = site.type(0);
  if (site.kind(0) == Kind::Decimal) return site.each_row([](Int128 x) { return -x; });
  if (site.kind(0) == Kind::Float) return site.each_row([](double x) { return -x; });
  return site.each_row([](Row& row, int64_t x) -> int64_t {
    if (x == INT64_MIN) return int_overflow(row, 0, '-', x);
    return -x;
  });
}

}  // namespace

void add_arithmetic(Catalog& catalog) {
  catalog.group("Operators");
  catalog.add("+(a: T, b: T) -> T",
              "Adds numbers, keeping the larger scale. It also moves a date, time, datetime or timestamp by a "
              "duration, and makes a datetime of a date and a time. A date moves only by whole days, and a time never "
              "past midnight.",
              {"text(1.5 + 2.25) == \"3.75\"", R"(date("2024-02-28") + 2d == date("2024-03-01"))",
               R"(date("2024-01-09") + time("05:09:08") == datetime("2024-01-09T05:09:08"))",
               "try(9223372036854775807 + 1) is null"},
              bind_sum<'+'>);
  catalog.add("-(a: T, b: T) -> T",
              "Subtracts numbers, or a duration. Two dates or times of one type give the duration between them.",
              {"0.3 - 0.1 == 0.2", R"(time("10:30:00") - time("10:00:00") == 30m)"}, bind_sum<'-'>);
  catalog.add("*(a: T, b: T) -> T", "Multiplies numbers, adding their scales, or a duration by an int or a decimal.",
              {"text(1.50 * 0.2) == \"0.300\"", "1.5 * 1h == 90m"}, bind_product);
  catalog.add("/(a: T, b: T) -> T",
              "Divides. Ints and decimals give a decimal with the left side's scale, at least 6, rounded half away "
              "from zero. A duration can be divided by a number or by a duration.",
              {"text(2 / 3) == \"0.666667\"", "90m / 1h == 1.5", "try(1 / 0) is null"}, bind_quotient);
  catalog.add("%(a: T, b: T) -> T", "The remainder of a division, with the sign of the left side.",
              {"-7 % 3 == -1", "5.5 % 2 == 1.5"}, bind_remainder);
  catalog.add("negate(x: number | duration) -> T", "Written `-x`. Changes the sign.", {"-(2 - 5) == 3"}, bind_negation);
  catalog.group("Numbers");
  catalog.add("div(a: number, b: number) -> number", "The whole part of `a / b`, cut toward zero.",
              {"div(9, 4) == 2", "div(-9, 4) == -2", "div(1, 0.3) == 3"}, bind_whole_quotient);
}

}  // namespace tenon::functions
