#include "values/regex_runs.h"

#include <gtest/gtest.h>

#include <random>

#include "base/arena.h"
#include "values/regex.h"

namespace tenon {
namespace {

class RandomText {
 public:
  std::string pick(std::initializer_list<const char*> choices) { return choices.begin()[random_() % choices.size()]; }

  std::string pattern() {
    std::string text = pick({"", "^", "(?s)^"});
    for (size_t count = 1 + random_() % 4; count > 0; --count) {
      const std::string run =
          pick({"a",   " ",   "é",    "\\]",    "-",      "aaaaaaaaa", ".",        "\\d",         "\\S", "\\s",
                "\\w", "\\W", "[^ ]", "[a-c1]", "[\\d-]", "[^\\]a]",   "[\\s\\S]", "[[:alpha:]]", "a|1", "\\b"}) +
          pick({"", "", "*", "+", "?", "*?", "+?", "{2}", "{1,}", "{0,2}", "{01}"});
      text += random_() % 2 ? run : pick({"(", "(?:", "(?i:"}) + run + pick({")", ")", ")", ")?"});
    }
    return text + pick({"", "$"});
  }

  std::string subject() {
    std::string text;
    for (size_t count = random_() % 6; count > 0; --count)
      text += pick({"a", "A", "1", " ", "é", "]", "-", "\n", "\v", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"});
    return text;
  }

 private:
  std::mt19937 random_{1};
};

TEST(RegexRuns, FindsOnlyWhatRe2Finds) {
  RandomText random;
  size_t matches = 0;
  for (int round = 0; round < 6000; ++round) {
    const std::string pattern = random.pattern();
    const bool whole = round % 4 == 0;
    const auto regex = Regex::compile(pattern, {.whole = whole, .just_in_time = false});
    const auto runs = regex ? RegexRuns::compile(pattern, whole, false) : std::nullopt;
    if (!runs) continue;
    Matcher peer(*regex);
    Arena arena;
    std::vector<size_t> offsets(2 * regex->group_count() + 2);
    for (int count = 0; count < 60; ++count) {
      const std::string_view text = arena.copy(random.subject());
      if (!runs->match(text, offsets.data())) continue;
      ++matches;
      ASSERT_TRUE(peer.find(text)) << pattern << " in " << text;
      for (size_t group = 0; group <= regex->group_count(); ++group) {
        ASSERT_EQ(offsets[2 * group], peer.group_begin(group)) << pattern << " in " << text;
        ASSERT_EQ(offsets[2 * group + 1], peer.group_end(group)) << pattern << " in " << text;
      }
    }
  }
  EXPECT_GT(matches, 5000U);
}

}  // namespace
}  // namespace tenon
