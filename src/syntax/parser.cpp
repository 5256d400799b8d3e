#include "syntax/parser.h"

#include <fmt/format.h>

#include "base/suggest.h"
#include "syntax/codes.h"
#include "syntax/grammar.h"

namespace tenon::syntax {

std::unique_ptr<Tree> parse(SourceFile file) {
  auto tree = std::make_unique<Tree>(std::move(file));
  Grammar(*tree).read_script();
  return tree;
}

void Grammar::read_script() {
  const Mark start = mark();
  if (at("library")) add(library());
  while (!at(TokenKind::End)) {
    reported_depth_ = false;
    if (Node* node = declaration()) {
      add(node);
      continue;
    }
    const auto resumes = [&] { return at_declaration() || (at("let") && file().column_of(peek().span.begin) == 1); };
    do {
      skip_group([&] { return at_declaration(); });
    } while (!at(TokenKind::End) && !(peek().starts_line && resumes()));
  }
  set_root(finish(start, Kind::Script));
}

Name Grammar::name(std::string_view what) {
  if (at_name() && !at_declaration()) return take();
  const bool reserved = at(TokenKind::Word) && is_reserved(text());
  expected(what, reserved ? fmt::format("`{}` is a reserved word", text()) : "");
  if (reserved && at_any({"=", ":", "(", "{", "in", ",", ")"}, 1)) return take();
  return {{}, gap()};
}

Name Grammar::key() {
  if (!at_key()) {
    expected("a field's name", at(TokenKind::String) ? "a name that is not one word stands in `backticks`" : "");
    return {{}, gap()};
  }
  Name taken = take();
  if (taken.text.ends_with('`')) {
    const bool is_attribute = taken.text[0] == '@';
    const std::string_view inner = taken.text.substr(1 + is_attribute, taken.text.size() - 2 - is_attribute);
    taken.text = is_attribute ? keep(fmt::format("@{}", inner)) : inner;
  }
  return taken;
}

Name Grammar::title() {
  const Node* node = string();
  return {node->name, node->span};
}

Node* Grammar::word(std::string_view what) {
  const Mark start = mark();
  return finish(start, Kind::Word, name(what));
}

bool Grammar::at_declaration() const {
  if (!peek().starts_line || peek(1).starts_line) return false;
  if (at("test")) return at(TokenKind::String, 1) && at("{", 2);
  if (!at(TokenKind::Word, 1) || is_reserved(text(1))) return false;
  if (at("=", 2)) return at_any({"source", "target", "connection", "type"});
  if (at("(", 2)) return at_any({"function", "sync"});
  if (at("{", 2)) return at_any({"flow", "sync"});
  return at("param") && at(":", 2) && file().column_of(peek().span.begin) == 1;
}

/// Keywords are names too, so this holds only for lines that read as nothing but a step.
bool Grammar::at_next_step() const {
  if (!peek().starts_line || peek(1).starts_line) return false;
  if (at("map")) return at("{", 1);
  if (at_any({"order", "group", "distinct"})) return at("by", 1);
  if (!at(TokenKind::Word, 1) || is_reserved(text(1))) return false;
  return (at("let") && at("=", 2)) || (at("into") && at("(", 2)) || (at("where") && at(".", 2));
}

void Grammar::items(std::string_view close, const std::function<void()>& item, bool takes_steps) {
  const int opened_on = file().line_of(gap().begin);
  const auto leaves = [&] {
    return at(TokenKind::End) || at_declaration() || (close != "}" && at_any({")", "]", "}"})) ||
           (!takes_steps && at_next_step());
  };
  while (!accept(close)) {
    if (leaves()) return expected(fmt::format("`{}`", close), fmt::format("the bracket on line {} is open", opened_on));
    const size_t before = position();
    item();
    if (position() > before) continue;
    do {
      skip_group([&] { return at_declaration(); });
    } while (!at(close) && !leaves() && !peek().starts_line && !at(","));
    accept(",");
  }
}

void Grammar::block(const std::function<void()>& item) {
  if (!expect("{")) {
    while (!peek().starts_line && !at("{") && !at(TokenKind::End)) skip_group([&] { return at_declaration(); });
    accept("{");
  }
  items("}", item, true);
}

void Grammar::expected_one_of(std::string_view what, Words keywords) {
  std::string hint;
  if (at("=")) hint = "`==` compares";
  if (at(TokenKind::Word)) hint = did_you_mean(text(), std::vector<std::string>(keywords.begin(), keywords.end()));
  if (at("select")) hint = "`map` gives a row its fields";
  if (hint.empty()) hint = fmt::format("that starts with one of: {}", fmt::join(keywords, ", "));
  expected(what, std::move(hint));
}

Node* Grammar::nested(Node* (Grammar::*rule)()) {
  const Mark start = mark();
  if (depth_ >= deepest_expression) {
    const auto stop = [&] { return at_declaration(); };
    while (!at_any({")", "]", "}", ""}) && !stop()) skip_group(stop);
    return too_deep(start);
  }
  ++depth_;
  Node* node = (this->*rule)();
  --depth_;
  return within_height(start, node);
}

Node* Grammar::within_height(Mark start, Node* node) {
  return node->height > deepest_expression ? too_deep(start) : node;
}

Node* Grammar::too_deep(Mark start) {
  Node* node = finish(start, Kind::Error);
  node->damaged = true;
  if (!std::exchange(reported_depth_, true)) {
    report(codes::nested_too_deep, node->span, fmt::format("this is nested more than {} deep", deepest_expression),
           "name parts of it with `let`; each operator of a chain counts as a level");
  }
  return node;
}

}  // namespace tenon::syntax
