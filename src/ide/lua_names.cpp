#include "ide/lua_names.h"

#include <algorithm>
#include <string>

#include "syntax/lexer.h"
#include "syntax/string_literal.h"

namespace tenon::ide {
namespace {

constexpr size_t none = std::string_view::npos;
constexpr std::string_view spaces = " \t\r\n";
constexpr std::string_view word_bytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

/// The length of the `[==[ … ]==]` that the code starts with, or 0.
size_t long_bracket(std::string_view code) {
  const size_t second = code.find_first_not_of('=', 1);
  if (!code.starts_with('[') || second == none || code[second] != '[') return 0;
  const std::string close = ']' + std::string(second - 1, '=') + ']';
  const size_t end = code.find(close, second);
  return end == none ? code.size() : end + close.size();
}

size_t token_length(std::string_view code) {
  if (code.starts_with("--")) {
    const size_t block = long_bracket(code.substr(2));
    return block ? block + 2 : std::min(code.find('\n'), code.size());
  }
  if (code[0] == '"' || code[0] == '\'') {
    size_t end = 1;
    while (end < code.size() && code[end] != code[0]) end += code[end] == '\\' ? 2 : 1;
    return std::min(end + 1, code.size());
  }
  if (code.starts_with("...")) return 3;
  if (code.starts_with("..") || code.starts_with("==") || code.starts_with("::")) return 2;
  const size_t word = std::min(code.find_first_not_of(word_bytes), code.size());
  return std::max({word, long_bracket(code), size_t{1}});
}

using syntax::is_any;

}  // namespace

std::vector<Span> find_lua_variable(const syntax::Tree& tree, const syntax::Node& lua, std::string_view name) {
  const syntax::StringLiteral code = syntax::read_string(tree.file(), lua.value()->span);
  std::vector<std::string_view> tokens{""};
  for (std::string_view rest = code.value; !rest.empty();) {
    const std::string_view token = rest.substr(0, token_length(rest));
    if (!token.starts_with("--") && spaces.find(token[0]) == none) tokens.push_back(token);
    rest.remove_prefix(token.size());
  }
  tokens.emplace_back();
  std::vector<Span> found;
  std::vector<std::string_view> open{""};
  for (size_t index = 1; index + 1 < tokens.size(); ++index) {
    const std::string_view token = tokens[index];
    if (is_any(token, {"{", "(", "[", "function", "if", "do", "repeat"})) open.push_back(token);
    if (is_any(token, {"}", ")", "]", "end", "until"}) && open.size() > 1) open.pop_back();
    if (token != name || is_any(tokens[index - 1], {".", ":"})) continue;
    if (open.back() == "{" && tokens[index + 1] == "=") continue;
    const size_t begin = token.data() - code.value.data();
    found.push_back({code.origins[begin], code.origins[begin + token.size()]});
  }
  return found;
}

bool is_lua_name(std::string_view text) {
  return text.find_first_not_of(word_bytes) == none &&
         !is_any(text,
                 {"and", "break", "do",  "else", "elseif", "end",    "false",  "for",  "function", "goto",  "if",
                  "in",  "local", "nil", "not",  "or",     "repeat", "return", "then", "true",     "until", "while"});
}

}  // namespace tenon::ide
