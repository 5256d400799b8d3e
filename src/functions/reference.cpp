#include "functions/reference.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

namespace tenon::functions {
namespace {

constexpr std::string_view introduction = R"(# Functions

`tenon functions` prints this page, and `tenon functions NAME` one entry. Every example is an expression that is true.

- Arguments go by position or by name. One with `?` or `=` may be left out, and `...` takes one or more.
- A null argument gives null, unless the entry says otherwise.
- `number` is an int, a decimal or a float, and a `float` parameter takes all three. `T` is one type throughout a call.
- Lengths and places count code points, from 1.
- Overflow, division by zero and a failed conversion make a bad record, as does text that would grow past 64 MiB.
  `try` gives null instead.
- A pattern, format or zone may change from row to row. A constant one is compiled once, and `tenon check` finds its mistakes.

For what none of these does, write a function of your own, in Tenon or in [Lua](lua.md).

| Group | Functions |
|---|---|
)";

}  // namespace

std::string reference_entry(const Builtin& builtin) {
  std::string entry = fmt::format("### `{}`\n\n`{}`\n\n{}\n", builtin.name, signature(builtin), builtin.description);
  if (!builtin.examples.empty()) entry += fmt::format("\n```example\n{}\n```\n", fmt::join(builtin.examples, "\n"));
  return entry;
}

std::string reference() {
  std::vector<std::string_view> groups = {"Operators", "Conversions", "Text", "Tests", "Patterns and codes"};
  for (const Builtin& builtin : all_builtins()) {
    if (std::ranges::find(groups, builtin.group) == groups.end()) groups.push_back(builtin.group);
  }
  std::string contents;
  std::string entries;
  for (const std::string_view group : groups) {
    std::string anchor(group);
    std::ranges::replace(anchor, ' ', '-');
    anchor[0] = static_cast<char>(std::tolower(anchor[0]));
    contents += fmt::format("| [{}](#{}) |", group, anchor);
    entries += fmt::format("\n## {}\n", group);
    for (const Builtin& builtin : all_builtins()) {
      if (builtin.group != group) continue;
      contents += fmt::format(" `{}`", builtin.name == "||" ? R"(\|\|)" : builtin.name);
      entries += "\n" + reference_entry(builtin);
    }
    contents += " |\n";
  }
  return std::string(introduction) + contents + entries;
}

}  // namespace tenon::functions
