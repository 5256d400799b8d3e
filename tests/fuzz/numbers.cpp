#include "support/values.h"

using namespace std::string_literals;

void tenon::fuzz::test_one(std::string_view input) {
  static const std::vector<Type> types = {
      Kind::Int,           Kind::Float,           Type::decimal(9, 2),  Type::decimal(18, 0),
      Type::decimal(3, 3), Type::decimal(38, 10), Type::decimal(38, 38)};
  static const std::vector<Options> choices = {{},
                                               options({{"decimal", ","s}}),
                                               options({{"thousands", ","s}}),
                                               options({{"thousands", "\u202F"s}}),
                                               options({{"implied", true}})};
  static const std::vector<Dialect> dialects = {{}, {.strict_numbers = true}, {.semicolons = true}};
  const Type& type = pick(input, types);
  const Options& chosen = pick(input, choices);
  const Dialect dialect = pick(input, dialects);
  read_value(type.with_options(chosen), dialect, input);
}
