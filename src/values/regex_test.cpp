#include "values/regex.h"

#include <gtest/gtest.h>

#include <random>

#include "base/arena.h"

namespace tenon {
namespace {

std::mt19937 random_numbers(1);

std::string pick(std::initializer_list<const char*> choices) {
  return choices.begin()[random_numbers() % choices.size()];
}

std::string random_pattern(int depth) {
  std::string pattern;
  for (size_t count = 1 + random_numbers() % 3; count > 0; --count) {
    pattern += depth > 0 && random_numbers() % 3 == 0 ? pick({"(", "(?:"}) + random_pattern(depth - 1) + ")"
                                                      : pick({"a", "b", "é", ".", "\\s", "\\S", "\\w", "\\D", "[^a]",
                                                              "[\\s-]", "[]a]", "^", "$", "\\b", "{", "\\n"});
    pattern += pick({"", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{,2}", "|"});
  }
  return pattern;
}

std::vector<size_t> groups_found(const Regex& regex, std::string_view text, size_t from) {
  Matcher matcher(regex);
  std::vector<size_t> places;
  if (!matcher.find(text, from)) return places;
  for (size_t group = 0; group <= regex.group_count(); ++group)
    if (matcher.has_group(group))
      places.insert(places.end(), {group, matcher.group_begin(group), matcher.group_end(group)});
  return places;
}

TEST(Regex, MachineCodeFindsWhatRe2Finds) {
  size_t matches = 0;
  for (int round = 0; round < 4000; ++round) {
    const std::string pattern = random_pattern(2);
    const bool whole = round % 4 == 0;
    const auto quick = Regex::compile(pattern, {.whole = whole});
    if (!quick || !quick->is_machine_code()) continue;
    const Regex peer = *Regex::compile(pattern, {.whole = whole, .just_in_time = false});
    Arena arena;
    for (size_t count = 0; count < 20; ++count) {
      std::string text = "a";
      for (size_t size = random_numbers() % 7; size > 0; --size)
        text += pick({"a", "a", "b", "é", " ", "\n", "\r", "\v", "{", "1"});
      const std::string_view padded = arena.copy(text).substr(count % 3 == 1);
      const std::vector<size_t> expected = groups_found(peer, padded, count % 3 == 2);
      matches += !expected.empty();
      ASSERT_EQ(groups_found(*quick, padded, count % 3 == 2), expected) << pattern << " in " << padded;
    }
  }
  EXPECT_GT(matches, 5000U);
}

TEST(Regex, AnswersWhereBacktrackingGivesUp) {
  Arena arena;
  Matcher matcher(*Regex::compile("^(?:(a+)+b|a+c)"));
  EXPECT_TRUE(matcher.test(arena.copy(std::string(200, 'a') + "c")));
  EXPECT_FALSE(matcher.test(arena.copy(std::string(200, 'a') + "d")));
}

TEST(Regex, NeverSplitsACharacter) {
  Arena arena;
  EXPECT_FALSE(Regex::compile("\\C"));
  EXPECT_FALSE(Matcher(*Regex::compile("\\B")).find(arena.copy("aéb")));
}

}  // namespace
}  // namespace tenon
