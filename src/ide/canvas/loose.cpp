#include "ide/canvas/loose.h"

#include <fmt/format.h>
#include <algorithm>

#include "ide/canvas/spelling.h"
#include "syntax/parser.h"

namespace tenon::ide::canvas {
namespace {

constexpr std::string_view made_up_prefix = "_u0";

/// Whether a `let` could stand where the comment does.
bool is_between_steps(const syntax::Tree& tree, Span comment) {
  const Node& holder = tree.node_at(comment.begin + 1);
  if (holder.kind == Syntax::Function) {
    const auto is_brace = [&](const syntax::Token& token) {
      return tree.file().text(token.span) == "{" && &tree.node_at(token.span.begin + 1) == &holder;
    };
    const auto begin = tree.tokens().begin();
    return std::any_of(begin + static_cast<ptrdiff_t>(tree.token_at(holder.span.begin)),
                       begin + static_cast<ptrdiff_t>(tree.token_at(comment.begin)), is_brace);
  }
  if (holder.kind != Syntax::Flow && holder.kind != Syntax::Sync) return false;
  const Node* before = nullptr;
  for (const Node* child : holder.children) {
    if (child->span.end <= comment.begin) before = child;
  }
  return before && before->is_step() && before->kind != Syntax::Map;
}

bool is_expression(std::string_view text) {
  try {
    checked_expression(text);
    return true;
  } catch (const Failure&) {
    return false;
  }
}

}  // namespace

std::unique_ptr<syntax::Tree> parse_with_loose_boxes(const syntax::Tree& file) {
  std::string text = file.file().text();
  int count = 0;
  for (const Span comment : file.comments()) {
    const std::string_view line = file.file().text(comment);
    if (!line.starts_with(loose_marker) || !is_between_steps(file, comment)) continue;
    if (!is_expression(line.substr(loose_marker.size()))) continue;
    text.replace(comment.begin, loose_marker.size(), fmt::format("let {}{:05}=", made_up_prefix, ++count % 100'000));
  }
  std::unique_ptr<syntax::Tree> tree = syntax::parse(SourceFile(file.file().path(), std::move(text)));
  return tree->diagnostics().size() > file.diagnostics().size() ? syntax::parse(file.file()) : std::move(tree);
}

bool is_loose(const Node& node) {
  return node.kind == Syntax::Let && node.name.starts_with(made_up_prefix) && node.name.size() == 8;
}

}  // namespace tenon::ide::canvas
