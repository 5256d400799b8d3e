#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "types/type.h"

namespace tenon::fuzz {

/// Each target defines this.
void test_one(std::string_view input);

/// Takes a byte off the input to choose with.
template <class T>
const T& pick(std::string_view& input, const std::vector<T>& choices) {
  const size_t choice = input.empty() ? 0 : static_cast<uint8_t>(input[0] - '0') % choices.size();
  input.remove_prefix(!input.empty());
  return choices[choice];
}

/// Takes what stands before `end`, and `end` too.
inline std::string take_until(std::string_view& input, char end) {
  std::string piece(input.substr(0, input.find(end)));
  input.remove_prefix(std::min(piece.size() + 1, input.size()));
  return piece;
}

inline Options options(std::initializer_list<std::pair<std::string, Options::Setting>> settings) {
  Options all;
  for (const auto& [name, setting] : settings) all.set(name, setting);
  return all;
}

/// Reports a finding unless the two are equal.
inline void expect_same(const char* claim, const std::string& first, const std::string& second) {
  if (first == second) return;
  std::fprintf(stderr, "NOT TRUE: %s\n--- first\n%s\n--- second\n%s\n", claim, first.c_str(), second.c_str());
  std::abort();
}

}  // namespace tenon::fuzz
