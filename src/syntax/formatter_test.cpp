#include "syntax/formatter.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <random>

#include "syntax/parser.h"

namespace tenon::syntax {
namespace {

std::string formatted(const std::string& text) { return format(*parse(SourceFile("t.tenon", text))); }

/// All that the text means, and its comments.
std::string meaning(const std::string& text) {
  const auto tree = parse(SourceFile("t.tenon", text));
  std::string found = tree->diagnostics().empty() ? "" : "broken";
  walk(tree->root(), [&](const Node& node) {
    found += fmt::format("{} {} {} {}\n", int(node.kind), int(node.variant), node.name, node.children.size());
  });
  for (const Span comment : tree->comments()) found += tree->file().text(comment);
  return found;
}

const std::string standard = R"x(library a requires b, c

/// Doc.
function f(
  /// Input.
  x: [int]!,
  y = -1,
) -> { *: text } {
  let z = -(x + 1) * (2 - y) // Why.
  sql postgres, sqlite "b::g($x,'a')"
  return if x is not null
    then g(a\,b, k: [1, 2])
    else {}
  // The end.
}

function short(a, b) = a || b
source s = csv("a") { a: record(prefix: "x") { b: int }, @c: decimal(9, 2)! }

flow g {
  from r in s
  l: left join t in s on t.a == r.a

  group by k = r.a, j = 2
  extract(within: 1s) {
    a = r where a at a.t on b
  }
  map {
    k
    ...r
    in: from x in r order by x desc map [x]
    q: from x in r
      where x
      map { x.`a b` }
  }
  into t
  rejects into csv("r")
}

sync y(adaptive: false) {
  from p in s
  into t
  key a = 1
  rule "r" on insert, update when p { set a = 1 unless null else clear stop }
}

test "t" {
  given s = [
    { a: 1, b: "a text that is long enough to make the list too wide for one line" },
    { a: 2, b: "another text of about the same length as the one before it" },
  ]
}
)x";

TEST(Formatter, GivesTheStandardLayout) {
  const std::pair<std::string, std::string> cases[] = {
      {standard, standard},
      {"", ""},
      {"// only  ", "// only\n"},
      {"let a={b:1 c:[1,2,],}let d=f (1)", "let a = { b: 1, c: [1, 2] }\nlet d = f(1)\n"},
      {"\uFEFFlet a = {b:1,\r\n\r\n\r\nc:2}", "\uFEFFlet a = {\r\n  b: 1\r\n\r\n  c: 2\r\n}\r\n"},
      {"let a = ( 1", "let a = ( 1"},
  };
  for (const auto& [text, wanted] : cases) EXPECT_EQ(formatted(text), wanted);
}

TEST(Formatter, KeepsMeaningAndCommentsAndIsIdempotent) {
  const auto tree = parse(SourceFile("t.tenon", standard));
  const char* gaps[] = {"\n", "\n\n\n", " // note\n", "\n// own line\n", "\n\n/// doc\n\n", "\t"};
  std::mt19937 random(11);
  for (unsigned round = 0; round < 1500; ++round) {
    std::string text;
    for (const Token& token : tree->tokens()) {
      text += tree->file().text(token.span);
      text += random() % (2 + round % 100) ? " " : gaps[random() % std::size(gaps)];
    }
    const std::string once = formatted(text);
    ASSERT_EQ(meaning(once), meaning(text)) << once;
    ASSERT_EQ(formatted(once), once) << text;
  }
}

}  // namespace
}  // namespace tenon::syntax
