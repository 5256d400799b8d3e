#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/source_file.h"

namespace tenon::syntax {

enum class TokenKind : uint8_t {
  Word,       ///< Keywords too: which words are keywords depends on the place.
  Qualified,  ///< `prefix::name`
  Key,        ///< `` `a b` ``, `@id` or `#text`
  Param,      ///< `$name`
  Number,
  Duration,
  String,
  Symbol,
  Invalid,
  End,
};

struct Token {
  TokenKind kind = TokenKind::End;
  bool starts_line = false;
  Span span;
};

/// Whether the text is one word, as a key may be.
bool is_word(std::string_view text);
/// The words that cannot name a value: `and`, `if`, `null` and so on.
bool is_reserved(std::string_view word);
/// A word that is not reserved.
bool is_name(std::string_view text);

/// A field's name as a script spells it: in backticks where it needs them.
std::string spell_key(std::string_view key);
/// A text as a script spells it: in double quotes, with escapes.
std::string spell_string(std::string_view text);

}  // namespace tenon::syntax
