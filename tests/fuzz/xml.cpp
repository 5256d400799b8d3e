#include "support/reading.h"

using namespace std::string_literals;

void tenon::fuzz::test_one(std::string_view input) {
  static const std::vector<Type> rows = {
      Type::record({{"@a", Kind::Text}, {"b", Type::list(Kind::Int)}, {"c", flat_row()}, {"../h", Kind::Text}}), {}};
  const Type& row = pick(input, rows);
  read_file("xml", row.is(Kind::Record) ? options({{"each", "r/i"s}}) : Options(), row, input);
}
