#include "support/reading.h"

using namespace std::string_literals;

void tenon::fuzz::test_one(std::string_view input) {
  static const std::vector<Options> choices = {{},
                                               options({{"unit", "bytes"s}, {"encoding", "CP932"s}}),
                                               options({{"newline", ""s}, {"width", 24}}),
                                               options({{"unit", "bytes"s}, {"unmatched", "ignore"s}})};
  static const auto wide = [](const Type& type, int width) { return type.with_options(options({{"width", width}})); };
  static const Type flat = Type::record(
      {{"a", wide(Kind::Text, 4)},
       {"b", Type::decimal(6, 2).with_options(options({{"width", 6}, {"implied", true}, {"pad", "0"s}}))},
       {"c", Type::list(Type::record({{"d", wide(Kind::Int, 3)}})).with_options(options({{"repeat", 2}}))}});
  static const std::vector<Type> rows = {
      flat, Type::record({{"h", Type::record({{"a", wide(Kind::Text, 5)}}).with_options(options({{"prefix", "H"s}}))},
                          {"d", flat.with_options(options({{"prefix", "D"s}}))}})};
  const Options& chosen = pick(input, choices);
  const Type& row = pick(input, rows);
  read_file("fixed", chosen, row, input);
}
