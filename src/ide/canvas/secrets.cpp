#include "ide/canvas/secrets.h"

#include <algorithm>
#include <cstdlib>

namespace tenon::ide::canvas {
namespace {

using syntax::Node;
using Syntax = syntax::Kind;

bool names_password(std::string_view name) {
  std::string lower(name);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower.contains("password") || lower.contains("passwd") || lower.contains("secret");
}

/// Those of `scheme://user:password@host` and of `password=…`. `origin` is where the text starts.
void find_in_address(std::string_view text, uint32_t origin, std::vector<Span>& found) {
  const auto add = [&](size_t begin, size_t end) {
    if (begin < end) found.push_back({origin + static_cast<uint32_t>(begin), origin + static_cast<uint32_t>(end)});
  };
  if (const size_t scheme = text.find("://"); scheme != text.npos) {
    const size_t at = text.substr(0, text.find_first_of(" \"", scheme)).rfind('@');
    const size_t colon = text.find(':', scheme + 1);
    if (at != text.npos && colon < at && colon < text.find('/', scheme + 3)) add(colon + 1, at);
  }
  constexpr std::string_view keyword = "password=";
  if (size_t begin = text.find(keyword); begin != text.npos) {
    begin += keyword.size();
    const bool is_quoted = text.substr(begin).starts_with('\'');
    add(begin + is_quoted, std::min(text.find_first_of(is_quoted ? "'" : " &\"'", begin + is_quoted), text.size()));
  }
}

bool is_variable_name(const Node& string) {
  const Node* call = string.parent->parent;
  return call && call->kind == Syntax::Call && call->name == "env";
}

bool stands_for_password(const Node& node) {
  for (const Node* above = node.parent; above; above = above->parent) {
    if (above->kind != Syntax::Connection && names_password(above->name)) return true;
  }
  return false;
}

template <class Visit>
void visit_settings(const syntax::Tree& tree, Visit&& visit) {
  for (const Node* declaration : tree.root().children) {
    const Syntax kind = declaration->kind;
    if (kind != Syntax::Connection && kind != Syntax::Param && kind != Syntax::Let) continue;
    syntax::walk(*declaration, [&](const Node& node) {
      if (node.kind == Syntax::String) visit(node);
    });
  }
}

}  // namespace

std::vector<Span> find_passwords(const syntax::Tree& tree) {
  std::vector<Span> found;
  visit_settings(tree, [&](const Node& string) {
    if (is_variable_name(string)) return;
    if (!stands_for_password(string)) return find_in_address(tree.text(string), string.span.begin, found);
    const std::string_view text = tree.text(string);
    const uint32_t quotes = text.starts_with(R"(""")") ? 3 : 1;
    if (!string.name.empty())
      found.push_back({string.span.begin + quotes + text.starts_with('r'), string.span.end - quotes});
  });
  for (const Span comment : tree.comments()) find_in_address(tree.file().text(comment), comment.begin, found);
  // While a line is being typed, its text may be in no declaration.
  for (const syntax::Token& token : tree.tokens()) {
    const bool is_stray = token.kind == syntax::TokenKind::String && !tree.diagnostics().empty();
    if (is_stray || token.kind == syntax::TokenKind::Invalid)
      find_in_address(tree.file().text(token.span), token.span.begin, found);
  }
  std::ranges::sort(found, {}, &Span::begin);
  std::vector<Span> apart;
  for (const Span span : found) {
    if (apart.empty() || span.begin > apart.back().end) apart.push_back(span);
    apart.back().end = std::max(apart.back().end, span.end);
  }
  return apart;
}

void Secrets::learn(const project::Scope& file) {
  learn_own(file.tree());
  for (const project::Definition& connection : file.visible(Syntax::Connection)) {
    if (connection.scope != &file) learn_own(connection.scope->tree());
  }
}

void Secrets::learn_own(const syntax::Tree& tree) {
  visit_settings(tree, [&](const Node& string) {
    std::string value(string.name);
    const bool is_variable = is_variable_name(string);
    const bool is_password = stands_for_password(string) || (is_variable && names_password(value));
    if (is_variable) {
      const char* set = std::getenv(value.c_str());
      value = set ? set : "";
    }
    if (is_password && !value.empty()) known_.insert(value);
    std::vector<Span> found;
    find_in_address(value, 0, found);
    for (const Span span : found) known_.insert(value.substr(span.begin, span.end - span.begin));
  });
}

std::string Secrets::hide(std::string text) const {
  constexpr std::string_view mask = "••••••";
  for (const std::string& secret : known_) {
    for (size_t at = 0; (at = text.find(secret, at)) != text.npos; at += mask.size()) {
      text.replace(at, secret.size(), mask);
    }
  }
  return text;
}

}  // namespace tenon::ide::canvas
