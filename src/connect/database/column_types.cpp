#include "connect/database/column_types.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace tenon::connect {

void set_decimal_type(plan::TableColumn& column, int precision, int scale) {
  constexpr int usual_scale = 10;
  column.fraction_digits = precision == 0 ? max_precision : std::clamp(scale, 0, max_precision);
  column.type =
      precision == 0 || scale > usual_scale
          ? Type::decimal(max_precision, usual_scale)
          : Type::decimal(std::min(std::max(precision - std::min(scale, 0), scale), max_precision), std::max(scale, 0));
}

double widen_float(float value) {
  std::array<char, 32> digits;
  double wide = value;
  std::from_chars(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr, wide);
  return wide;
}

}  // namespace tenon::connect
