#include "syntax/lexer.h"

#include <fmt/format.h>
#include <utf8proc.h>
#include <algorithm>

#include "base/fault.h"

namespace tenon::syntax {
namespace {

constexpr size_t none = std::string_view::npos;

struct Character {
  int32_t code;  ///< Negative for a byte that is not UTF-8.
  size_t size;
};

Character first_character(std::string_view text) {
  if (static_cast<uint8_t>(text[0]) < 0x80) return {text[0], 1};
  int32_t code = -1;
  const auto size = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &code);
  return size < 0 ? Character{-1, 1} : Character{code, static_cast<size_t>(size)};
}

bool is_digit(int32_t code) { return code >= '0' && code <= '9'; }

bool is_word_part(int32_t code, bool first) {
  if (code < 0x80) return ((code | 32) >= 'a' && (code | 32) <= 'z') || code == '_' || (!first && is_digit(code));
  const auto category = utf8proc_category(code);
  return category >= UTF8PROC_CATEGORY_LU && category <= (first ? UTF8PROC_CATEGORY_LO : UTF8PROC_CATEGORY_NO);
}

bool is_space(int32_t code) {
  if (code < 0x80) return code == ' ' || (code >= '\t' && code <= '\r');
  const auto category = utf8proc_category(code);
  return code == 0xFEFF || (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}

size_t end_of_word(std::string_view text, size_t at) {
  while (at < text.size()) {
    const Character next = first_character(text.substr(at));
    if (!is_word_part(next.code, false)) break;
    at += next.size;
  }
  return at;
}

size_t line_length(std::string_view text) {
  const size_t end = std::min(text.find('\n'), text.size());
  return end > 1 && text[end - 1] == '\r' ? end - 1 : end;
}

struct Match {
  TokenKind kind;
  size_t size;
};

/// Text between two equal marks on one line; the first is at `open`.
Match quoted(std::string_view text, size_t open, bool escapes, TokenKind kind) {
  for (size_t at = open + 1; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == text[open]) return {kind == TokenKind::Key && at == open + 1 ? TokenKind::Invalid : kind, at + 1};
    if (escapes && text[at] == '\\' && !text.substr(at + 1).starts_with('\n')) ++at;
  }
  return {TokenKind::Invalid, line_length(text)};
}

Match number(std::string_view text) {
  const auto digit_at = [&](size_t at) { return at < text.size() && is_digit(text[at]); };
  const auto after_digits = [&](size_t at) {
    while (digit_at(at)) ++at;
    return at;
  };
  const auto point_at = [&](size_t at) { return digit_at(at + 1) && text[at] == '.'; };
  const size_t whole = after_digits(0);
  size_t end = point_at(whole) ? after_digits(whole + 1) : whole;
  if (end + 1 < text.size() && (text[end] | 32) == 'e') {
    const size_t exponent = end + 1 + (text[end + 1] == '-' || text[end + 1] == '+');
    if (digit_at(exponent)) end = after_digits(exponent);
  }
  size_t last = end_of_word(text, end);
  while (point_at(last)) last = end_of_word(text, last + 1);
  if (last == end) return {TokenKind::Number, end};
  const std::string_view unit = text.substr(whole, last - whole);
  const bool is_duration = unit == "ms" || unit == "s" || unit == "m" || unit == "h" || unit == "d";
  return {is_duration ? TokenKind::Duration : TokenKind::Invalid, last};
}

Match symbol(std::string_view text) {
  if (text.starts_with("/*")) return {TokenKind::Invalid, std::min(text.find("*/", 2), text.size() - 2) + 2};
  for (const std::string_view each : {"...", "==", "!=", "<=", ">=", "??", "||", "->", "\\,"}) {
    if (text.starts_with(each)) return {TokenKind::Symbol, each.size()};
  }
  if (std::string_view("(){}[],:.=!<>+-*/%").find(text[0]) != none) return {TokenKind::Symbol, 1};
  return {TokenKind::Invalid, text.starts_with("&&") ? 2 : first_character(text).size};
}

Match match(std::string_view text) {
  if (text.starts_with(R"(""")")) {
    const size_t close = text.find(R"(""")", 3);
    return close == none ? Match{TokenKind::Invalid, text.size()} : Match{TokenKind::String, close + 3};
  }
  if (text[0] == '"' || text[0] == '\'') return quoted(text, 0, true, TokenKind::String);
  if (text.starts_with("r\"") || text.starts_with("r'")) return quoted(text, 1, false, TokenKind::String);
  if (text[0] == '`' || text.starts_with("@`")) return quoted(text, text[0] == '@', false, TokenKind::Key);
  if (is_digit(text[0])) return number(text);
  if (const size_t word = word_length(text)) {
    const size_t name = text.substr(word).starts_with("::") ? word_length(text.substr(word + 2)) : 0;
    return name ? Match{TokenKind::Qualified, word + 2 + name} : Match{TokenKind::Word, word};
  }
  if (text[0] == '@' || text[0] == '$' || text[0] == '#') {
    const size_t size = 1 + word_length(text.substr(1));
    if (text[0] == '#' && text.substr(0, size) != "#text") return {TokenKind::Invalid, line_length(text)};
    return {size == 1 ? TokenKind::Invalid : text[0] == '$' ? TokenKind::Param : TokenKind::Key, size};
  }
  return symbol(text);
}

}  // namespace

size_t word_length(std::string_view text) {
  return !text.empty() && is_word_part(first_character(text).code, true) ? end_of_word(text, 0) : 0;
}

size_t valid_length(std::string_view text) {
  size_t at = 0;
  while (at < text.size()) {
    const Character next = first_character(text.substr(at));
    if (next.code < 0) break;
    at += next.size;
  }
  return at;
}

Lexed lex(std::string_view text) {
  Lexed lexed;
  lexed.tokens.reserve(text.size() / 4);
  bool starts_line = true;
  uint32_t at = 0;
  const auto take = [&](size_t size) {
    const uint32_t begin = at;
    at += static_cast<uint32_t>(size);
    return Span{begin, at};
  };
  while (at < text.size()) {
    const std::string_view rest = text.substr(at);
    if (const Character next = first_character(rest); is_space(next.code)) {
      starts_line |= next.code == '\n';
      take(next.size);
    } else if (rest.starts_with("//")) {
      lexed.comments.push_back(take(line_length(rest)));
    } else {
      const auto [kind, size] = match(rest);
      const bool valid = valid_length(rest.substr(0, size)) == size;
      lexed.tokens.push_back({valid ? kind : TokenKind::Invalid, starts_line, take(size)});
      starts_line = false;
    }
  }
  lexed.tokens.push_back({TokenKind::End, starts_line, take(0)});
  return lexed;
}

Complaint explain_invalid(std::string_view token) {
  if (token.starts_with(R"(""")")) return {R"(this text has no closing `"""`)"};
  if (token[0] == '"' || token[0] == '\'' || token[0] == 'r') {
    return {"this text has no closing quote", R"(a text of several lines stands between `"""` and `"""`)"};
  }
  if (token == "``" || token == "@``") return {"a field's name cannot be empty"};
  if (token[0] == '`' || token.starts_with("@`")) return {"this name has no closing backtick"};
  if (is_digit(token[0])) {
    return {fmt::format("{} is neither a number nor a duration", quote_value(token)),
            "a duration is a whole number with ms, s, m, h or d; a field that starts with a digit needs backticks"};
  }
  if (token[0] == '#' || token.starts_with("/*")) return {"this is not a comment", "a comment starts with `//`"};
  if (token == "$" || token == "@") return {fmt::format("`{}` needs a name straight after it", token)};
  const int32_t code = first_character(token).code;
  Complaint complaint{code > ' ' && code < 0x7F ? fmt::format("`{}` has no meaning here", token)
                                                : fmt::format("the character U+{:04X} has no meaning here", code)};
  if (code > 0x7F) complaint.hint = "a field's name that holds it stands in `backticks`";
  if (code == ';') complaint.hint = "remove it: nothing ends a step or a declaration";
  if (code == '&') complaint.hint = "write `and`, or `||` to join texts";
  if (code == '|') complaint.hint = "write `or`, or `||` to join texts";
  if (code == '?') complaint.hint = "write `if c then a else b`, or `a ?? b`";
  if (code >= 0x2018 && code <= 0x201E) complaint.hint = "write a straight quote: \" or '";
  return complaint;
}

}  // namespace tenon::syntax
