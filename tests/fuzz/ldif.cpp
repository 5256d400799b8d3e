#include "support/reading.h"

void tenon::fuzz::test_one(std::string_view input) {
  static const std::vector<Type> rows = {
      Type::record({{"dn", Kind::Text}, {"cn", Type::list(Kind::Text)}, {"n", Kind::Int}, {"photo", Kind::Bytes}}), {}};
  const Type& row = pick(input, rows);
  read_file("ldif", {}, row, input);
}
