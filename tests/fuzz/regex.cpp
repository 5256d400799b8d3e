#include "values/regex.h"
#include "base/arena.h"
#include "simd/scan.h"
#include "support/input.h"

/// The first line is the pattern, and the rest the text. The quick engines must find just what RE2 finds.
void tenon::fuzz::test_one(std::string_view input) {
  static const std::vector<Regex::Settings> choices = {{}, {.whole = true}, {.dot_matches_newline = true}};
  Regex::Settings settings = pick(input, choices);
  if (simd::valid_utf8_prefix(input) < input.size()) return;
  const std::string pattern = take_until(input, '\n');
  Arena arena;
  std::string found[2];
  for (const bool quick : {false, true}) {
    settings.just_in_time = quick;
    const auto regex = Regex::compile(pattern, settings);
    if (!regex) return;
    Matcher matcher(*regex);
    if (!matcher.find(arena.copy(input))) continue;
    for (size_t group = 0; group <= regex->group_count(); ++group)
      found[quick] += matcher.has_group(group)
                          ? std::to_string(matcher.group_begin(group)) + ":" + std::string(matcher.group(group)) + "|"
                          : "none|";
  }
  expect_same("the engines agree", found[0], found[1]);
}
