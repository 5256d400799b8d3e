#include "support/reading.h"

using namespace std::string_literals;

void tenon::fuzz::test_one(std::string_view input) {
  static const std::vector<std::pair<std::string, Options>> choices = {
      {"jsonl", {}}, {"json", {}}, {"json", options({{"each", "a/b"s}})}};
  static const std::vector<Type> rows = {nested_row(), {}};
  const auto& [format, chosen] = pick(input, choices);
  const Type& row = pick(input, rows);
  read_file(format, chosen, row, input);
}
