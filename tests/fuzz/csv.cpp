#include "support/reading.h"

using namespace std::string_literals;

void tenon::fuzz::test_one(std::string_view input) {
  static const std::vector<Options> choices = {{},
                                               options({{"header", false}}),
                                               options({{"ragged", true}, {"separator", ";"s}}),
                                               options({{"quote", ""s}, {"skip", 1}}),
                                               options({{"others", "keep"s}, {"encoding", "CP932"s}})};
  static const std::vector<Type> rows = {flat_row(), {}};
  const Options& chosen = pick(input, choices);
  const Type& row = pick(input, rows);
  read_file("csv", chosen, row, input);
}
