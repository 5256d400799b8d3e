#include <algorithm>

#include "base/buffer.h"
#include "functions/catalog.h"
#include "values/digits.h"
#include "values/regex.h"
#include "values/utf8.h"

namespace tenon::functions {
namespace {

Regex regex_setting(const Settings& settings) {
  auto regex = Regex::compile(settings.text("regex"));
  if (regex) return std::move(*regex);
  settings.reject(
      "regex", fmt::format("{} is not a regular expression: {}", quote_value(settings.text("regex")), regex.error()));
}

Kernel compile_match(const Settings& settings) {
  return [regex = regex_setting(settings)](Call& call) -> const Column& {
    Matcher matcher(regex);
    return map_rows(call, [&](Text s) { return matcher.test(s); });
  };
}

size_t group_setting(const Settings& settings, const Regex& regex) {
  if (settings.find("group")->type().is(Kind::Int)) {
    const int64_t number = settings.integer("group");
    if (number >= 0 && static_cast<size_t>(number) <= regex.group_count()) return number;
    settings.reject("group", fmt::format("the regular expression has no group {}", number));
  }
  const Text name = settings.text("group");
  const auto found = std::ranges::find(regex.group_names(), name);
  if (!name.empty() && found != regex.group_names().end()) return found - regex.group_names().begin();
  settings.reject("group", fmt::format("the regular expression has no group named {}", quote_value(name)));
}

Kernel compile_extraction(const Settings& settings) {
  const Regex regex = regex_setting(settings);
  return [regex, group = group_setting(settings, regex)](Call& call) -> const Column& {
    Matcher matcher(regex);
    return map_rows(call, [&](Row& row, Text s) -> Text {
      if (!matcher.find(s) || !matcher.has_group(group)) return row.null();
      return matcher.group(group);
    });
  };
}

/// Calls `take` with each piece of a replacement: the text before it, and the digit of a `\1`, or -1 for no group.
template <class Take>
void for_each_piece(Text replacement, Take take) {
  size_t from = 0;
  for (size_t at = 0; at + 1 < replacement.size(); ++at) {
    const char next = replacement[at + 1];
    if (replacement[at] != '\\' || !(is_digit(next) || next == '&' || next == '\\')) continue;
    take(replacement.substr(from, at - from + (next == '\\')), next == '\\' ? -1 : next == '&' ? 0 : next - '0');
    from = ++at + 1;
  }
  take(replacement.substr(from), -1);
}

/// Empty if the replacement names only groups that the pattern has.
std::string missing_group(Text replacement, const Regex& regex) {
  int highest = 0;
  for_each_piece(replacement, [&](Text, int group) { highest = std::max(highest, group); });
  if (static_cast<size_t>(highest) <= regex.group_count()) return {};
  return fmt::format("the replacement has `\\{0}`, but the regular expression has no group {0}", highest);
}

Text replace_matches(Row& row, Matcher& matcher, Buffer& out, Text s, Text replacement) {
  out.clear();
  size_t copied = 0;
  size_t from = 0;
  for (; from <= s.size() && matcher.find(s, from);) {
    out.append(s.substr(copied, matcher.group_begin(0) - copied));
    for_each_piece(replacement, [&](Text literal, int group) {
      out.append(literal);
      if (group >= 0 && matcher.has_group(group) && out.size() <= max_text_bytes) out.append(matcher.group(group));
    });
    if (out.size() > max_text_bytes) return row.too_long();
    from = copied = matcher.group_end(0);
    if (matcher.group_begin(0) == from) from += from < s.size() ? code_point_size(s[from]) : 1;
  }
  if (from == 0) return s;
  out.append(s.substr(copied));
  return row.arena.copy(out.view());
}

Kernel bind_replacement(Site& site) {
  const Value known = site.constant(2);
  const bool checked = !known.empty() && !known.is_null();
  return site.fallible(site.compile({"regex"}, [known, checked](const Settings& settings) -> Kernel {
    const Regex regex = regex_setting(settings);
    if (const std::string problem = checked ? missing_group(known.as_text(), regex) : ""; !problem.empty()) {
      settings.reject("replacement", problem);
    }
    return [regex, checked](Call& call) -> const Column& {
      Matcher matcher(regex);
      Buffer out;
      return map_rows(call, [&](Row& row, Text s, Text replacement) -> Text {
        if (!checked) {
          const std::string problem = missing_group(replacement, regex);
          if (!problem.empty()) return row.fail(codes::invalid_argument, "{}", problem);
        }
        return replace_matches(row, matcher, out, s, replacement);
      });
    };
  }));
}

}  // namespace

void add_patterns(Catalog& catalog) {
  catalog.group("Tests");
  catalog.add("matches(s: text, regex: text) -> bool",
              "Whether the regular expression, in RE2's syntax, matches anywhere in the text.",
              {R"(matches("order 66", r'\d+'))", R"(not matches("order 66", r'^\d+$'))"},
              [](Site& site) { return site.compile({"regex"}, compile_match); });
  catalog.group("Patterns and codes");
  catalog.add("regex_extract(s: text, regex: text, group: int | text = 0) -> text",
              "A group of the first match, by number or name; group 0 is the whole match. It is null if nothing "
              "matches.",
              {R"x(regex_extract("ada@example.org", r'@(.+)', 1) == "example.org")x",
               R"x(regex_extract("a=12", r'=(?P<n>\d+)', "n") == "12")x", R"(regex_extract("a", "b") is null)"},
              [](Site& site) {
                return site.compile({"regex", "group"}, compile_extraction);
              });
  catalog.add("regex_replace(s: text, regex: text, replacement: text) -> text",
              R"(Replaces every match. In the replacement, `\1` to `\9` stand for groups, `\0` and `\&` for the whole )"
              R"(match, and `\\` for a backslash.)",
              {R"x(regex_replace("foobarbaz", r'b(..)', r'X\1Y') == "fooXarYXazY")x"}, bind_replacement);
}

}  // namespace tenon::functions
