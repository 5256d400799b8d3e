#include "sql/numbers.h"

#include <fmt/format.h>
#include <algorithm>

#include "sql/literals.h"

namespace tenon::sql {
namespace {

constexpr int int_digits = 19;
/// So many digits survive the way through a float.
constexpr int float_digits = 15;

std::string power_of_ten(int exponent) { return "1" + std::string(exponent, '0'); }

Term decimal_term(std::string sql, int digits, int scale) {
  Term term = make_term(Type::decimal(max_precision, scale), std::move(sql));
  term.digits = digits;
  return term;
}

/// A value with more digits before the point is a hazard.
Term narrow(Composer& composer, Term x, int digits, Code code = codes::beyond_engine) {
  x = composer.use(std::move(x));
  if (x.digits <= digits) return x;
  if (digits < 0) composer.refuse(fmt::format("{} cannot work with so many decimal places", composer.dialect.title));
  const int scale = x.type.scale();
  if (composer.dialect.counts_units && digits + scale >= int_digits) return x;
  std::string largest(digits + scale, '9');
  if (scale && !composer.dialect.counts_units) largest.insert(digits, digits ? "." : "0.");
  if (largest.empty()) largest = "0";
  const std::string value = composer.share(x.sql);
  Term narrowed =
      make_term(x.type, composer.unless(code, composer.format("$1 NOT BETWEEN -#2 AND #2", {value, largest}), value));
  narrowed.digits = digits;
  return narrowed;
}

/// In a type that has the engine's full width.
std::string widened(Composer& composer, const Term& x) {
  return composer.apply("widen", {x, int_literal(composer, x.type.scale())}, x.type).sql;
}

/// The whole number `x * 10^places`, where `places` is at least the scale.
Term to_units(Composer& composer, Term x, int places) {
  const int scale = x.type.scale();
  const bool counts = composer.dialect.counts_units;
  const int exponent = counts ? places - scale : places;
  if (exponent) x = narrow(composer, std::move(x), composer.dialect.exact_digits - exponent - scale);
  std::string sql = composer.use(x).sql;
  if (exponent) sql = composer.format("$1 * $2", {widened(composer, x), power_of_ten(exponent)});
  return decimal_term(composer.format("@big($1)", {sql}), x.digits + places, 0);
}

Term from_units(Composer& composer, const Term& units, int scale) {
  const int digits = std::max(units.digits - scale, 0);
  if (composer.dialect.counts_units) return decimal_term(units.sql, digits, scale);
  if (scale > max_precision - 1) composer.refuse("it has too many decimal places");
  const std::string whole = composer.format("@decimal($1, 0)", {units.sql});
  return decimal_term(scale ? composer.format("$1 * 0.#21", {whole, std::string(scale - 1, '0')}) : whole, digits,
                      scale);
}

/// To a scale that is no smaller.
Term add_places(Composer& composer, Term x, int scale) {
  if (x.kind() == Kind::Decimal && x.type.scale() == scale) return x;
  if (composer.dialect.counts_units) return from_units(composer, to_units(composer, std::move(x), scale), scale);
  x = narrow(composer, std::move(x), composer.dialect.exact_digits - scale);
  return decimal_term(composer.format("@decimal($1, $2)", {x.sql, std::to_string(scale)}), x.digits, scale);
}

/// Gives a decimal of the right scale its type.
Term fit(Composer& composer, Term x, const Type& to, Code code) {
  if (to.is(Kind::Int)) {
    const int digits = std::min(x.digits, int_digits);
    x = composer.dialect.counts_units ? x : make_term(to, composer.share(x.sql));
    if (digits == int_digits && !composer.dialect.counts_units) {
      x.sql = composer.unless(code, composer.format("@outside_int($1)", {x.sql}), x.sql);
    }
    Term whole = make_term(to, composer.dialect.counts_units ? x.sql : composer.format("@int($1)", {x.sql}));
    whole.digits = digits;
    return whole;
  }
  x = narrow(composer, std::move(x), to.precision() - to.scale(), code);
  x.type = to;
  x.constant = {};
  return x;
}

Term quotient(Composer& composer, const Term& n, const Term& d) {
  Term q = composer.apply("quotient", {n, d}, n.type);
  q.digits = n.digits;
  return q;
}

Term nonzero(Composer& composer, Term divisor) {
  divisor = composer.use(std::move(divisor));
  if (divisor.is_known() && divisor.digits > 0) return divisor;
  const std::string value = composer.share(divisor.sql);
  Term result = make_term(divisor.type, composer.format("nullif($1, 0)", {value}));
  result.digits = divisor.digits;
  return result;
}

/// Cuts the last `cut` digits off a whole number.
Term drop_digits(Composer& composer, Term units, int cut, Rounding rounding) {
  if (cut > composer.dialect.exact_digits - 1) composer.refuse("it rounds too many digits away");
  units.sql = composer.share(units.sql);
  const Term factor = decimal_term(power_of_ten(cut), cut + 1, 0);
  Term q = quotient(composer, units, factor);
  if (rounding == Rounding::HalfEven) q.sql = composer.share(q.sql);
  static constexpr std::string_view patterns[] = {
      "$1 + CASE WHEN $2 >= $3 THEN 1 WHEN $2 <= -#3 THEN -1 ELSE 0 END",
      "$1 + CASE WHEN $2 > $3 THEN 1 WHEN $2 < -#3 THEN -1 WHEN abs($2) = $3 THEN $1 % 2 ELSE 0 END",
      "$1 - CASE WHEN $2 < 0 THEN 1 ELSE 0 END", "$1 + CASE WHEN $2 > 0 THEN 1 ELSE 0 END", "$1"};
  const std::string rest = composer.format("$1 % $2", {units.sql, factor.sql});
  const std::string half = "5" + std::string(cut - 1, '0');
  return decimal_term(composer.format(patterns[static_cast<size_t>(rounding)], {q.sql, rest, half}),
                      std::max(units.digits - cut, 0) + (rounding != Rounding::TowardZero), 0);
}

Term int_arithmetic(Composer& composer, std::string_view name, const Term& a, const Term& b) {
  const int digits = name == "*"                  ? a.digits + b.digits
                     : name == "+" || name == "-" ? std::max(a.digits, b.digits) + 1
                                                  : a.digits;
  const bool divides = name == "div" || name == "%";
  const bool is_safe = divides ? b.is_known() && b.constant.as_int() > 0 : digits < int_digits;
  Term result = composer.apply(name, {a, b}, Kind::Int, !is_safe);
  result.digits = std::min(name == "%" ? std::min(a.digits, b.digits) : digits, int_digits);
  return result;
}

Term add(Composer& composer, std::string_view name, Term a, Term b, int scale) {
  for (Term* side : {&a, &b}) {
    *side = add_places(composer, narrow(composer, std::move(*side), composer.dialect.exact_digits - scale - 1), scale);
  }
  return decimal_term(composer.format("$1 #2 $3", {widened(composer, a), std::string(name), b.sql}),
                      std::max(a.digits, b.digits) + 1, scale);
}

Term multiply(Composer& composer, Term a, Term b, int scale) {
  const int room = composer.dialect.exact_digits - scale;
  const bool may_not_fit = a.digits + b.digits > room;
  for (Term* side : {&a, &b}) side->sql = may_not_fit ? composer.share(side->sql) : side->sql;
  std::string sql = composer.format("$1 * $2", {widened(composer, a), widened(composer, b)});
  if (may_not_fit) {
    const int exponent = (composer.dialect.counts_units ? composer.dialect.exact_digits : room) - 1;
    const std::string limit = fmt::format("9.9e{}", exponent);
    sql = composer.unless(codes::beyond_engine,
                          composer.format("abs(@float($1) * @float($2)) > $3", {a.sql, b.sql, limit}), sql);
  }
  return decimal_term(sql, std::min(a.digits + b.digits, room), scale);
}

Term divide(Composer& composer, std::string_view name, Term a, Term b, int scale) {
  b.sql = composer.share(b.sql);
  const Term divisor = nonzero(composer, b);
  if (divisor.sql != b.sql) {
    a.sql = composer.share(a.sql);
    composer.add_hazard(codes::division_by_zero, composer.format("$1 = 0 AND $2 IS NOT NULL", {b.sql, a.sql}));
  }
  const int common = std::max(a.type.scale(), b.type.scale());
  // One place more than the result has decides how it is rounded.
  const int extra = name == "/" ? scale + 1 : 0;
  const Term d = to_units(composer, divisor, extra ? b.type.scale() : common);
  const Term n = to_units(composer, a, extra ? extra + b.type.scale() : common);
  if (name == "%") {
    const Term rest = decimal_term(composer.format("$1 % $2", {n.sql, d.sql}), std::min(n.digits, d.digits), 0);
    return from_units(composer, rest, scale);
  }
  const Term cut = from_units(composer, quotient(composer, n, d), extra);
  return extra ? round_exactly(composer, cut, scale, Rounding::HalfAway, Type::decimal(max_precision, scale)) : cut;
}

Term to_float(Composer& composer, Term x) {
  if (x.kind() == Kind::Int || !composer.dialect.counts_units) return composer.apply("float", {x}, Kind::Float);
  x = narrow(composer, x, float_digits - x.type.scale());
  return make_term(Kind::Float, composer.format("$1 / 1e#2", {x.sql, std::to_string(x.type.scale())}));
}

}  // namespace

Term exact_arithmetic(Composer& composer, std::string_view name, Term a, Term b, const Type& result) {
  a = composer.use(std::move(a));
  b = composer.use(std::move(b));
  if (result.is(Kind::Int)) return int_arithmetic(composer, name, a, b);
  const int scale = result.scale();
  Term value = name == "+" || name == "-" ? add(composer, name, a, b, scale)
               : name == "*"              ? multiply(composer, a, b, scale)
                                          : divide(composer, name, a, b, scale);
  return fit(composer, std::move(value), result, codes::overflow);
}

Term round_exactly(Composer& composer, Term x, int places, Rounding rounding, const Type& result) {
  x = composer.use(std::move(x));
  const int scale = x.type.scale();
  if (places >= scale) return fit(composer, add_places(composer, std::move(x), places), result, codes::overflow);
  if (rounding == Rounding::HalfAway && places >= 0 && !composer.dialect.counts_units) {
    x = narrow(composer, std::move(x), composer.dialect.exact_digits - places - 1);
    const std::string sql = composer.format("round($1, $2)", {widened(composer, x), std::to_string(places)});
    return fit(composer, decimal_term(sql, x.digits + 1, places), result, codes::overflow);
  }
  if (places < 0) x = narrow(composer, std::move(x), composer.dialect.exact_digits - scale - 1);
  Term units = drop_digits(composer, to_units(composer, x, scale), scale - places, rounding);
  if (places < 0)
    units = decimal_term(composer.format("$1 * $2", {units.sql, power_of_ten(-places)}), units.digits - places, 0);
  return fit(composer, from_units(composer, units, std::max(places, 0)), result, codes::overflow);
}

Term convert_number(Composer& composer, Term x, const Type& to) {
  if (x.kind() == to.kind() && !to.is(Kind::Decimal)) return x;
  x = composer.use(std::move(x));
  if (to.is(Kind::Float)) return to_float(composer, std::move(x));
  if (x.kind() == Kind::Float) {
    if (!to.is(Kind::Int)) composer.refuse("SQL does not take a float to a decimal through its shortest form");
    return composer.apply("int", {x}, to);
  }
  const int cut = x.type.scale() - to.scale();
  if (cut <= 0) {
    if (!to.is(Kind::Int)) x = narrow(composer, std::move(x), to.precision() - to.scale(), codes::does_not_fit);
    x.stored.clear();
    return fit(composer, add_places(composer, std::move(x), to.scale()), to, codes::does_not_fit);
  }
  Term units = to_units(composer, x, x.type.scale());
  units.sql = composer.share(units.sql);
  composer.add_hazard(codes::does_not_fit, composer.format("$1 % $2 <> 0", {units.sql, power_of_ten(cut)}));
  const Term shorter = from_units(composer, drop_digits(composer, units, cut, Rounding::TowardZero), to.scale());
  return fit(composer, shorter, to, codes::does_not_fit);
}

Term spell_decimal(Composer& composer, Term x) {
  const int scale = x.type.scale();
  if (composer.dialect.counts_units && scale == 0)
    return composer.apply("text", {make_term(Kind::Int, composer.use(x).sql)}, Kind::Text);
  if (scale > composer.dialect.exact_digits - 1) composer.refuse("it has too many decimal places");
  return composer.apply("spell", {x, int_literal(composer, scale), make_term(Kind::Int, power_of_ten(scale))},
                        Kind::Text);
}

Term sum_exactly(Composer& composer, Term x, const std::string& window) {
  const int scale = x.type.scale();
  x = composer.use(std::move(x));
  if (!composer.dialect.counts_units) x = narrow(composer, x, composer.dialect.exact_digits - scale - row_count_digits);
  const std::string value = composer.column(widened(composer, x), "summand");
  return decimal_term(composer.format("coalesce(@sum($1, $2), 0)", {value, window}), x.digits + row_count_digits,
                      scale);
}

Term finish_sum(Composer& composer, Term total, const Type& result) {
  if (composer.dialect.counts_units) {
    const Code code = result.is(Kind::Int) ? codes::overflow : codes::beyond_engine;
    total.sql = composer.unless(code, composer.format("@outside_int($1)", {total.sql}), total.sql);
    total.digits = std::min(total.digits, int_digits - total.type.scale());
  }
  return fit(composer, std::move(total), result, codes::overflow);
}

}  // namespace tenon::sql
