#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/token.h"

namespace tenon::syntax {

struct Lexed {
  std::vector<Token> tokens;  ///< The last is of kind End.
  std::vector<Span> comments;
};

/// Takes any bytes. What is no token of the language, or is not UTF-8, becomes a token of kind Invalid.
Lexed lex(std::string_view text);

/// The bytes of the word that the text starts with, or 0.
size_t word_length(std::string_view text);
/// The bytes before the first that is not UTF-8.
size_t valid_length(std::string_view text);

inline bool is_any(std::string_view text, std::initializer_list<std::string_view> spellings) {
  return std::ranges::find(spellings, text) != spellings.end();
}

struct Complaint {
  std::string message;
  std::string hint;
};

/// What is wrong with a token of kind Invalid.
Complaint explain_invalid(std::string_view token);

}  // namespace tenon::syntax
