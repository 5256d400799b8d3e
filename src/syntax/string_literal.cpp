#include "syntax/string_literal.h"

#include <utf8proc.h>
#include <charconv>

namespace tenon::syntax {
namespace {

/// The value of the `\uXXXX` that the text starts with, or -1.
int32_t code_unit(std::string_view text) {
  if (text.size() < 6 || !text.starts_with("\\u")) return -1;
  uint16_t unit = 0;
  return std::from_chars(text.data() + 2, text.data() + 6, unit, 16).ptr == text.data() + 6 ? unit : -1;
}

/// Adds what the escape at the text's start stands for, and gives its length, or 0 if it is none.
size_t append_escape(std::string_view text, std::string& value) {
  if (const size_t index = std::string_view("\"'\\/,bfnrt").find(text[1]); index != std::string_view::npos) {
    value += "\"'\\/,\b\f\n\r\t"[index];
    return 2;
  }
  int32_t code = code_unit(text);
  if (code < 0) return 0;
  size_t length = 6;
  if (code >= 0xD800 && code < 0xE000) {
    const int32_t low = code_unit(text.substr(6));
    if (code >= 0xDC00 || low < 0xDC00 || low >= 0xE000) return 0;
    code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
    length = 12;
  }
  uint8_t bytes[4];
  value.append(bytes, bytes + utf8proc_encode_char(code, bytes));
  return length;
}

}  // namespace

StringLiteral read_string(const SourceFile& file, Span token) {
  const std::string_view text = file.text(token);
  const bool is_long = text.starts_with(R"(""")");
  const bool escapes = !is_long && text[0] != 'r';
  const uint32_t end = token.end - (is_long ? 3 : 1);
  StringLiteral literal;
  for (uint32_t at = token.begin + (is_long ? 3 : escapes ? 1 : 2); at < end;) {
    const std::string_view rest = file.text({at, end});
    size_t length = 0;
    if (escapes && rest[0] == '\\') {
      length = append_escape(rest, literal.value);
      if (!length && !literal.bad_escape) literal.bad_escape = Span{at, at + 2};
    }
    if (!length) {
      length = rest.starts_with("\r\n") ? 2 : 1;
      literal.value += rest[length - 1];
    }
    literal.origins.resize(literal.value.size(), at);
    at += static_cast<uint32_t>(length);
  }
  literal.origins.push_back(end);
  return literal;
}

}  // namespace tenon::syntax
