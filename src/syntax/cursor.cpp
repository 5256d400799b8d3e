#include "syntax/cursor.h"

#include <fmt/format.h>
#include <algorithm>

#include "syntax/codes.h"
#include "syntax/lexer.h"

namespace tenon::syntax {

Cursor::Cursor(Tree& tree) : tree_(tree) {
  std::string_view text = file().text();
  if (const auto valid = static_cast<uint32_t>(valid_length(text)); valid < text.size()) {
    report(codes::script_not_utf8, {valid, valid + 1}, "this file is not UTF-8", "save it as UTF-8");
    // Nothing in a UTF-16 file would read as a token.
    if (valid == 0) text = {};
  }
  Lexed lexed = lex(text);
  tree.tokens_ = std::move(lexed.tokens);
  tree.comments_ = std::move(lexed.comments);
}

const Token& Cursor::peek(size_t ahead) const {
  return tree_.tokens_[std::min(position_ + ahead, tree_.tokens_.size() - 1)];
}

bool Cursor::at_any(Words spellings, size_t ahead) const { return is_any(text(ahead), spellings); }

Span Cursor::gap() const {
  const uint32_t end = position_ ? tree_.tokens_[position_ - 1].span.end : 0;
  return {end, end};
}

void Cursor::advance() {
  if (!at(TokenKind::End)) ++position_;
}

Name Cursor::take() {
  const Name taken{text(), peek().span};
  advance();
  recovering_ = false;
  return taken;
}

bool Cursor::accept(std::string_view spelling) {
  if (!at(spelling)) return false;
  take();
  return true;
}

bool Cursor::expect(std::string_view spelling) {
  if (accept(spelling)) return true;
  expected(fmt::format("`{}`", spelling));
  return false;
}

void Cursor::report(Code code, Span span, std::string message, std::string hint) {
  constexpr size_t most_shown = 100;
  ++mistakes_;
  if (tree_.diagnostics_.size() < most_shown) {
    tree_.diagnostics_.push_back({code, {&file(), span}, std::move(message), std::move(hint)});
  }
}

void Cursor::expected(std::string_view what, std::string hint) {
  ++mistakes_;
  if (std::exchange(recovering_, true)) return;
  if (at(TokenKind::Invalid)) {
    if (valid_length(text()) < text().size()) return;  // The file as a whole has been reported.
    Complaint complaint = explain_invalid(text());
    report(codes::invalid_token, peek().span, std::move(complaint.message), std::move(complaint.hint));
  } else if (at(TokenKind::End)) {
    report(codes::unexpected_token, gap(), fmt::format("expected {}, but the file ends", what), std::move(hint));
  } else {
    // A text is not repeated: it may be a secret.
    const std::string found = at(TokenKind::String) ? "a text" : fmt::format("`{}`", text());
    report(codes::unexpected_token, peek().span, fmt::format("expected {}, found {}", what, found), std::move(hint));
  }
}

void Cursor::add(Node* child, Role role) {
  child->role = role;
  children_.push_back(child);
}

Node* Cursor::finish(Mark start, Kind kind, Name name, Variant variant) {
  Node& node = tree_.arena_.make<Node>();
  node.kind = kind;
  node.variant = variant;
  node.damaged = mistakes_ > start.mistakes;
  node.span = position_ > start.token ? Span{tree_.tokens_[start.token].span.begin, gap().end} : gap();
  node.name = name.text;
  node.name_span = name.span == Span{} ? Span{node.span.begin, node.span.begin} : name.span;
  const size_t count = children_.size() - start.children;
  const Node** children = tree_.arena_.allocate<const Node*>(count);
  for (size_t i = 0; i < count; ++i) {
    Node* child = children_[start.children + i];
    child->parent = &node;
    node.height = std::max<uint16_t>(node.height, child->height + 1);
    node.span.begin = std::min(node.span.begin, child->span.begin);
    children[i] = child;
  }
  node.children = {children, count};
  children_.resize(start.children);
  return &node;
}

Node* Cursor::missing(std::string_view what, std::string hint) {
  const Mark start = mark();
  expected(what, std::move(hint));
  return finish(start, Kind::Error);
}

void Cursor::set_root(Node* root) {
  root->span = {0, static_cast<uint32_t>(file().text().size())};
  root->damaged = mistakes_ > 0;
  tree_.root_ = root;
  std::ranges::stable_sort(tree_.diagnostics_, {}, [](const Diagnostic& each) { return each.at.span.begin; });
}

}  // namespace tenon::syntax
