#include "syntax/parser.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <random>

namespace tenon::syntax {
namespace {

std::unique_ptr<Tree> parsed(std::string text) { return parse(SourceFile("t.tenon", std::move(text))); }

/// `name(child child)`
std::string outline(const Node& node) {
  std::string text(node.name);
  for (const Node* child : node.children) text += (child == node.children[0] ? "(" : " ") + outline(*child);
  return node.children.empty() ? text : text + ")";
}

/// `line:code` for each mistake.
std::string mistakes(const Tree& tree) {
  std::string text;
  for (const Diagnostic& each : tree.diagnostics()) {
    text += fmt::format("{}{}:{}", text.empty() ? "" : " ", each.at.line(), each.code.id);
  }
  return text;
}

std::string repeated(std::string_view text, int count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

TEST(Parser, ReadsExpressions) {
  const std::pair<const char*, const char*> cases[] = {
      {"1 + 2 * -3 - 4", "-(+(1 *(2 -(3))) 4)"},
      {"not a == b or c and d not in e", "or(not(==(a b)) and(c not in(d e)))"},
      {"a ?? b is null", "is(?\?(a b))"},
      {"o.group.`Unit Price`.@id.@`a b`.#text", "#text(@a b(@id(Unit Price(group(o)))))"},
      {"{ a: x  in: 1  o.id, ...r }", "(a(x) in(1) id(id(o)) (r))"},
      {R"(p::f(a\,b, if: 2,))", "p::f(((a b)) if(2))"},
      {"from order in orders order by order.a desc map order", "(order(orders) ((a(order))) (order))"},
      {R"('\u00e9\ud83d\ude00\,\'' || r"\d")", R"(||(é😀,' \d))"},
      {"名前 + 1.5e-3 + 30s", "+(+(名前 1.5e-3) 30s)"},
  };
  for (const auto& [source, wanted] : cases) {
    const auto tree = parsed(std::string("let x = ") + source);
    EXPECT_EQ(mistakes(*tree), "") << source;
    EXPECT_EQ(outline(*tree->root().children[0]->value()), wanted);
  }
}

TEST(Parser, TakesSqlBodiesApart) {
  const std::pair<const char*, const char*> cases[] = {
      {R"x("a::f($x, by: g(1, 2) ) || 1")x", "(a::f(((x)) by((g(1, 2))))  || 1)"},
      {R"x("'$x a::f()' -- $y")x", "('$x a::f()' -- $y)"},
      {R"x("$x::numeric(9, 2) + n::varchar(3) + n::int")x", "(x ::numeric(9, 2) + n::varchar(3) + n::int)"},
      {R"x("a::f($x\,$y)")x", "(a::f(((x ,  y))))"},
      {R"x("""$q$ $x $q$ || E'\'$x'""")x", R"x(($q$ $x $q$ || E'\'$x'))x"},
  };
  for (const auto& [source, wanted] : cases) {
    const auto tree = parsed(fmt::format("function f(x) -> text {{ sql {} }}", source));
    EXPECT_EQ(mistakes(*tree), "") << source;
    EXPECT_EQ(outline(*tree->root().children[0]->child(Kind::Sql)->child(Role::Body)), wanted);
  }
}

TEST(Parser, ReportsEachMistakeOnceAndCarriesOn) {
  const std::pair<std::string, const char*> cases[] = {
      {"flow f { from i items into csv('a') }", "1:SYNTAX0001"},
      {"flow f {\n from i in a\n wher i.x\n map { a: , b: 1 + }\n}", "3:SYNTAX0001 4:SYNTAX0001 4:SYNTAX0001"},
      {"flow f {\n from i in a\n where i.\n map { a: 1 }\n}", "3:SYNTAX0001"},
      {"flow f {\n from i in a\n map { a: g(1 }\n into t\n}", "3:SYNTAX0001"},
      {"flow f {\n from i in a\n map { a: g(1\n into csv('a')\n}", "4:SYNTAX0001"},
      {"flow f {\n from i in a", "3:SYNTAX0001"},
      {"sync s { from p in a into t key a = 1 }", "1:SYNTAX0001"},
      {"let a = \"open\nlet b = 12x", "1:SYNTAX0002 2:SYNTAX0002"},
      {R"(let a = "\d")", "1:SYNTAX0003"},
      {"let a = b ?? c + 1\nlet d = 1 < 2 < 3", "1:SYNTAX0004 2:SYNTAX0004"},
      {"let a = " + repeated("(", 50000) + "1" + repeated(")", 50000), "1:SYNTAX0005"},
      {"let a = 1" + repeated(" + 1", 50000), "1:SYNTAX0005"},
      {"let a = " + repeated("not ", 50000) + "b", "1:SYNTAX0005"},
      {"let a = 'caf\xE9'", "1:SYNTAX0006"},
      {"function f() -> text { sql 'a::g(1' }", "1:SYNTAX0007"},
      {"flow f { from i in a _x: limit 1 }", "1:SYNTAX0008"},
  };
  for (const auto& [source, wanted] : cases) {
    const auto tree = parsed(source + "\nfunction last() = 1");
    const std::string found = mistakes(*tree);
    EXPECT_EQ(found, wanted) << source.substr(0, 80);
    EXPECT_EQ(tree->root().children.back()->name, "last") << source.substr(0, 80);
    EXPECT_FALSE(tree->root().children.back()->damaged);
    EXPECT_LE(tree->root().height, deepest_nesting);
  }
}

TEST(Parser, GivesASoundTreeForAnyDamage) {
  const std::string whole = R"x(library a requires b
/// Doc.
function f(x: [int]!, y = 1) -> { *: text } { let z = -x sql postgres "b::g($x, 'a')" return if x then y else z }
source s = csv("a") { a: record(prefix: "x") { b: int } }
flow g { from r in s l: left join t in s on t.a == r.a group by k = r.a order by k desc
  extract(within: 1s) { a = r where a at a.t on b } map { k, ...r, q: from x in r map [x] } into t rejects into u }
sync y { from p in s into t key a = 1 dn "x" rule "r" on insert when p { set a = 1 unless null else clear stop } }
test "t" { given $p = 1 expect g == [] })x";
  ASSERT_EQ(mistakes(*parsed(whole)), "");
  std::mt19937 random(7);
  for (int round = 0; round < 5000; ++round) {
    std::string text = whole;
    for (int cut = 0; cut <= round % 4; ++cut) {
      const std::string piece = whole.substr(random() % whole.size(), random() % 6);
      text.replace(random() % text.size(), random() % 30, piece);
    }
    const auto tree = parsed(text);
    ASSERT_EQ(tree->root().damaged, !tree->diagnostics().empty()) << text;
    for (const Diagnostic& each : tree->diagnostics()) ASSERT_TRUE(render(each).contains('^'));
    walk(tree->root(), [&](const Node& node) {
      ASSERT_TRUE(node.kind != Kind::Error || tree->root().damaged) << text;
      if (!node.parent) return;
      ASSERT_TRUE(node.parent->span.begin <= node.span.begin && node.span.end <= node.parent->span.end) << text;
    });
  }
}

}  // namespace
}  // namespace tenon::syntax
