#include "syntax/token.h"

#include <fmt/format.h>
#include <algorithm>

#include "syntax/lexer.h"

namespace tenon::syntax {

bool is_word(std::string_view text) { return !text.empty() && word_length(text) == text.size(); }

bool is_reserved(std::string_view word) {
  static constexpr std::string_view reserved[] = {"and",  "or",   "not",  "in",   "is",    "if",   "then",
                                                  "else", "from", "null", "true", "false", "clear"};
  return std::ranges::find(reserved, word) != std::end(reserved);
}

bool is_name(std::string_view text) { return is_word(text) && !is_reserved(text); }

std::string spell_key(std::string_view key) {
  if (key == "#text") return std::string(key);
  const size_t sign = key.size() > 1 && key[0] == '@';
  return is_word(key.substr(sign)) ? std::string(key) : fmt::format("{}`{}`", key.substr(0, sign), key.substr(sign));
}

std::string spell_string(std::string_view text) {
  constexpr std::string_view plain = "\"\\\n\r\t";
  std::string spelled = "\"";
  for (const char byte : text) {
    if (const size_t index = plain.find(byte); index != std::string_view::npos) {
      spelled += {'\\', "\"\\nrt"[index]};
    } else if (static_cast<uint8_t>(byte) < ' ' || byte == 0x7F) {
      spelled += fmt::format("\\u{:04x}", static_cast<int>(byte));
    } else {
      spelled += byte;
    }
  }
  return spelled + '"';
}

}  // namespace tenon::syntax
