#include "simd/scan.h"
#include "support/reading.h"

/// The first line is the pattern.
void tenon::fuzz::test_one(std::string_view input) {
  static const std::vector<std::string> names = {"pattern", "regex", "starts"};
  const std::string& name = pick(input, names);
  const std::string pattern = take_until(input, '\n');
  if (simd::valid_utf8_prefix(pattern) == pattern.size()) read_file("lines", options({{name, pattern}}), {}, input);
}
