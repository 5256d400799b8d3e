#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/tree.h"

namespace tenon::syntax {

/// A name as it is meant, and where it is written.
struct Name {
  std::string_view text;
  Span span;
};

using Words = std::initializer_list<std::string_view>;

/// Moves through a file's tokens, reports mistakes and builds the tree. It knows no rule of the grammar.
class Cursor {
 public:
  explicit Cursor(Tree& tree);

  const SourceFile& file() const { return tree_.file_; }
  const Token& peek(size_t ahead = 0) const;
  std::string_view text(size_t ahead = 0) const { return file().text(peek(ahead).span); }
  bool at(std::string_view spelling, size_t ahead = 0) const { return text(ahead) == spelling; }
  bool at(TokenKind kind, size_t ahead = 0) const { return peek(ahead).kind == kind; }
  bool at_any(Words spellings, size_t ahead = 0) const;
  /// At that word, where it is not a key or a label.
  bool at_keyword(std::string_view word) const { return at(word) && !at(":", 1); }
  bool at_name() const { return at(TokenKind::Word) && !is_reserved(text()); }
  bool at_key() const { return at(TokenKind::Word) || at(TokenKind::Key); }
  size_t position() const { return position_; }
  /// The empty span after the last token that was taken.
  Span gap() const;

  Name take();
  bool accept(std::string_view spelling);
  bool accept_keyword(std::string_view word) { return at_keyword(word) && accept(word); }
  bool expect(std::string_view spelling);
  /// Passes a token, or a whole group in brackets. It stays within what `stop` allows.
  template <class Stop>
  void skip_group(Stop&& stop) {
    int depth = 0;
    do {
      depth += at_any({"(", "[", "{"}) - at_any({")", "]", "}"});
      advance();
    } while (depth > 0 && !at(TokenKind::End) && !stop());
  }

  void report(Code code, Span span, std::string message, std::string hint = {});
  /// "expected `what`, found …". Silent until a token has been taken after the last such mistake.
  void expected(std::string_view what, std::string hint = {});

  /// Where a node begins. Children that are added after it belong to the node that `finish` makes of it.
  struct Mark {
    size_t token;
    size_t children;
    size_t mistakes;
  };
  Mark mark() const { return {position_, children_.size(), mistakes_}; }
  void add(Node* child, Role role = Role::None);
  Node* finish(Mark start, Kind kind, Name name = {}, Variant variant = Variant::None);
  /// An Error node that takes no token.
  Node* missing(std::string_view what, std::string hint = {});
  std::string_view keep(std::string_view text) { return tree_.arena_.copy(text); }
  void set_root(Node* root);

 private:
  void advance();

  Tree& tree_;
  size_t position_ = 0;
  std::vector<Node*> children_;
  size_t mistakes_ = 0;  ///< The silent ones too.
  bool recovering_ = false;
};

}  // namespace tenon::syntax
