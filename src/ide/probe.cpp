#include "ide/probe.h"

#include <algorithm>

#include "syntax/parser.h"

namespace tenon::ide {
namespace {

constexpr std::string_view made_up_word = "tenon_cursor_";

/// The closers for the brackets that are open at the offset and that nothing after it closes, innermost first.
std::string missing_closers(const syntax::Tree& tree, uint32_t offset) {
  constexpr std::string_view openers = "([{";
  constexpr std::string_view closers = ")]}";
  std::string open;
  int unclosed[3] = {};
  for (const syntax::Token& token : tree.tokens()) {
    if (token.kind != syntax::TokenKind::Symbol) continue;
    const char symbol = tree.file().text(token.span)[0];
    const bool before = token.span.begin < offset;
    if (const size_t kind = openers.find(symbol); kind != openers.npos) {
      ++unclosed[kind];
      if (before) open.push_back(closers[kind]);
    } else if (closers.contains(symbol)) {
      --unclosed[closers.find(symbol)];
      if (before && open.contains(symbol)) open.erase(open.rfind(symbol));
    }
  }
  std::string missing;
  for (; !open.empty() && unclosed[closers.find(open.back())]-- > 0; open.pop_back()) missing.push_back(open.back());
  return missing;
}

std::unique_ptr<syntax::Tree> parse_with_word(const project::Scope& original, Span replaced) {
  std::string text = original.file().text();
  text.replace(replaced.begin, replaced.end - replaced.begin,
               std::string(made_up_word) + missing_closers(original.tree(), replaced.begin));
  return syntax::parse(SourceFile(original.file().path(), std::move(text)));
}

}  // namespace

Probe::Probe(project::Workspace& workspace, const project::Scope& original, Span replaced)
    : offset_(replaced.begin), scope_(workspace, original.path(), parse_with_word(original, replaced)) {}

bool Probe::names_node() const { return node().name.contains(made_up_word); }

}  // namespace tenon::ide
