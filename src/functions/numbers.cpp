#include <algorithm>
#include <cmath>

#include "functions/catalog.h"
#include "functions/exact.h"
#include "simd/short_text.h"
#include "values/print.h"

namespace tenon::functions {
namespace {

Kernel bind_abs(Site& site) {
  site.binding.result = site.type(0);
  if (site.kind(0) == Kind::Decimal) return site.each_row([](Int128 x) { return x < 0 ? -x : x; });
  if (site.kind(0) == Kind::Float) return site.each_row([](double x) { return std::abs(x); });
  return site.each_row([](Row& row, int64_t x) -> int64_t {
    if (x == INT64_MIN) return row.fail(codes::overflow, "abs({}) overflows an int", x);
    return std::abs(x);
  });
}

Kernel bind_sign(Site& site) {
  if (site.kind(0) == Kind::Float) return site.each_row([](double x) -> int64_t { return (x > 0) - (x < 0); });
  site.widen(0, as_decimal(site.type(0)));
  return site.each_row([](Int128 x) -> int64_t { return (x > 0) - (x < 0); });
}

/// The result has `places` places, or none if that is negative.
bool round_units(Int128 units, int scale, int places, Rounding rounding, Int128& result) {
  return rescale(units, scale, places, rounding, result) &&
         (places >= 0 || rescale(result, places, 0, rounding, result));
}

double round_float(double x, int places, Rounding rounding) {
  if (places == 0) {
    switch (rounding) {
      case Rounding::HalfAway:
        return std::round(x) + 0.0;  // The sum is never -0.
      case Rounding::HalfEven:
        return std::nearbyint(x) + 0.0;
      case Rounding::Floor:
        return std::floor(x) + 0.0;
      case Rounding::Ceiling:
        return std::ceil(x) + 0.0;
      default:
        return std::trunc(x) + 0.0;
    }
  }
  // Away from where the result changes, the shortest form rounds as the float does.
  constexpr int exact_places = 15;
  if (places > 0 && places <= exact_places) {
    const auto factor = static_cast<double>(static_cast<int64_t>(powers_of_ten[places]));
    const double scaled = x * factor;
    const double doubled = 2 * std::abs(scaled);
    const double rest = doubled < 1e11 ? doubled - static_cast<double>(static_cast<int64_t>(doubled)) : 0;
    if (rest > 1e-3 && rest < 1 - 1e-3) return round_float(scaled, 0, rounding) / factor;
  }
  // What has too many digits for a decimal has none at this place.
  Int128 units = 0;
  const int scale = std::max(places, 0);
  if (!decimal_from_double(x, scale, places > 0 ? rounding : Rounding::TowardZero, units)) return x;
  if (places > 0) return decimal_to_double(units, scale);
  // One more digit remembers that a fraction was cut off.
  const int rest = (x > std::trunc(x)) - (x < std::trunc(x));
  const bool fits = multiply_decimals(units, 10, units) && round_units(units + rest, 1, places, rounding, units);
  return fits ? decimal_to_double(units, 0) : x;
}

/// The kernel takes only the number.
Kernel rounding_kernel(const Type& type, const Type& result, int places, Rounding rounding) {
  if (type.is(Kind::Float)) return row_kernel([=](double x) { return round_float(x, places, rounding); });
  Kernel kernel = row_kernel([=, scale = type.scale()](Row& row, Int128 x) -> Int128 {
    Int128 rounded = 0;
    if (round_units(x, scale, places, rounding, rounded)) return rounded;
    return row.fail(codes::overflow, "{} to {} places overflows the 38 digits of a decimal", spell_decimal(x, scale),
                    places);
  });
  return result.is(Kind::Int) ? chain(std::move(kernel), number_conversion(computed_decimal(0), result).kernel)
                              : kernel;
}

/// Sets the types, and gives the places.
int settle_rounding(Site& site) {
  const int places = site.constant_int(1, -max_precision, max_precision);
  const bool keeps_type = site.kind(0) == Kind::Float || (site.kind(0) == Kind::Int && places <= 0);
  site.binding.result = keeps_type ? site.type(0) : computed_decimal(std::max(places, 0));
  if (site.kind(0) == Kind::Float) return places;
  site.widen(0, as_decimal(site.type(0)));
  site.binding.can_fail = places < 0 || whole_digits(site.type(0)) + places >= max_precision;
  return places;
}

template <Rounding Mode>
Kernel bind_rounding(Site& site) {
  const int places = settle_rounding(site);
  return rounding_kernel(site.type(0), site.binding.result, places, Mode);
}

Kernel bind_round(Site& site) {
  const int places = settle_rounding(site);
  return site.compile({"mode"}, [places, type = site.type(0), result = site.binding.result](const Settings& settings) {
    const bool even = settings.choice("mode", {"half_away", "half_even"}) == 1;
    return rounding_kernel(type, result, places, even ? Rounding::HalfEven : Rounding::HalfAway);
  });
}

double power(Row& row, double x, double y) {
  const double result = std::pow(x, y);
  if (std::isfinite(result) || !std::isfinite(x) || !std::isfinite(y)) return result;
  const Code code = x == 0 ? codes::division_by_zero : std::isnan(result) ? codes::invalid_argument : codes::overflow;
  return row.fail(code, "power({}, {}) {}", spell_float(x), spell_float(y),
                  code == codes::overflow ? "overflows a float" : "is not a number");
}

/// `units` has `scale` places, and zeros fill up to `places`.
Text spell_number(Arena& arena, Int128 units, int scale, int places, Text point, Text thousands) {
  char plain[most_printed_bytes + 2 * padding];
  const char* const end = print_decimal(plain, units, scale);
  const char* const whole_end = scale ? end - scale - 1 : end;
  char* out = arena.reserve((1 + thousands.size()) * most_printed_bytes + point.size() + places);
  for (const char* at = plain; at != whole_end;) {
    *out++ = *at++;
    if (at != whole_end && (whole_end - at) % 3 == 0 && at[-1] != '-') out = simd::copy(out, thousands);
  }
  if (places) out = simd::copy(simd::copy(out, point), {end - scale, end});
  return arena.keep(std::fill_n(out, places - scale, '0'));
}

Kernel bind_number_format(Site& site) {
  const auto refuse_places = [](Row& row, int64_t places) {
    return row.fail(codes::invalid_argument, "`places` must be from 0 to 38, not {}", places);
  };
  if (site.kind(0) == Kind::Float) {
    return site.each_row([refuse_places](Row& row, double x, int64_t places, Text point, Text thousands) -> Text {
      if (places < 0 || places > max_precision) return refuse_places(row, places);
      Int128 units = 0;
      for (int scale = static_cast<int>(places); scale >= 0; --scale) {
        if (!decimal_from_double(x, scale, Rounding::HalfAway, units)) continue;
        return spell_number(row.arena, units, scale, static_cast<int>(places), point, thousands);
      }
      return row.fail(codes::does_not_fit, "{} cannot be spelled in 38 digits", spell_float(x));
    });
  }
  site.widen(0, as_decimal(site.type(0)));
  return site.each_row([refuse_places, given = site.type(0).scale()](Row& row, Int128 x, int64_t places, Text point,
                                                                     Text thousands) -> Text {
    if (places < 0 || places > max_precision) return refuse_places(row, places);
    const int scale = std::min(given, static_cast<int>(places));
    rescale(x, given, scale, Rounding::HalfAway, x);
    return spell_number(row.arena, x, scale, static_cast<int>(places), point, thousands);
  });
}

}  // namespace

void add_number_functions(Catalog& catalog) {
  catalog.group("Numbers");
  catalog.add("abs(x: number | duration) -> T", "Without its sign.", {"abs(-17.4) == 17.4"}, bind_abs);
  catalog.add("sign(x: number) -> int", "-1, 0 or 1.", {"sign(-8.4) == -1"}, bind_sign);
  catalog.add(R"(round(x: number, places: int = 0, mode: text = "half_away") -> number)",
              "Rounds to `places`, a constant, which is the scale of the result; -2 rounds to hundreds. A half goes "
              R"(away from zero, or with `mode: "half_even"` to the even digit. A float stays a float, and is rounded )"
              "as its shortest form reads.",
              {R"(text(round(42.4382, 2)) == "42.44")", "round(-2.5) == -3", R"(round(2.5, mode: "half_even") == 2)",
               "round(1234, -2) == 1200", "round(2.675e0, 2) == 2.68"},
              bind_round);
  catalog.add("floor(x: number, places: int = 0) -> number", "Rounds down, to `places` as `round` does.",
              {"floor(-42.8) == -43", "floor(1.239, 2) == 1.23"}, bind_rounding<Rounding::Floor>);
  catalog.add("ceil(x: number, places: int = 0) -> number", "Rounds up, to `places` as `round` does.",
              {"ceil(42.2) == 43", "ceil(-42.8) == -42"}, bind_rounding<Rounding::Ceiling>);
  catalog.add("truncate(x: number, places: int = 0) -> number", "Rounds toward zero, to `places` as `round` does.",
              {"truncate(-42.4382, 2) == -42.43"}, bind_rounding<Rounding::TowardZero>);
  catalog.add("power(x: float, y: float) -> float", "`x` to the power of `y`.",
              {"power(9, 3) == 729", "try(power(-8, 0.5)) is null"},
              per_row([](Row& row, double x, double y) { return power(row, x, y); }));
  catalog.add("sqrt(x: float) -> float", "The square root. A negative number is a bad record.", {"sqrt(2.25) == 1.5"},
              per_row([](Row& row, double x) -> double {
                if (x < 0) return row.fail(codes::invalid_argument, "{} has no square root", spell_float(x));
                return std::sqrt(x);
              }));
  catalog.add(R"(format_number(x: number, places: int, decimal: text = ".", thousands: text = "") -> text)",
              "Spells a number with `places` places, rounded half away from zero, and with the marks given.",
              {R"(format_number(2.5, 2) == "2.50")",
               R"(format_number(-1234567.895, 2, decimal: ",", thousands: ".") == "-1.234.567,90")"},
              bind_number_format);
  catalog.add("has_bits(n: int, mask: int) -> bool", "Whether every bit of `mask` is set.",
              {"has_bits(514, 2)", "not has_bits(514, 3)"},
              per_row([](int64_t n, int64_t mask) { return (n & mask) == mask; }));
  catalog.add("set_bits(n: int, mask: int) -> int", "With the bits of `mask` set.", {"set_bits(512, 2) == 514"},
              per_row([](int64_t n, int64_t mask) { return n | mask; }));
  catalog.add("clear_bits(n: int, mask: int) -> int", "With the bits of `mask` cleared.", {"clear_bits(514, 2) == 512"},
              per_row([](int64_t n, int64_t mask) { return n & ~mask; }));
}

}  // namespace tenon::functions
