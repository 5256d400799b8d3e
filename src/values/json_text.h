#pragma once

#include <string>
#include <string_view>

/// JSON as text. Every `out` needs `padding` writable bytes beyond the room that is named.
namespace tenon {

/// Copies one JSON value, which is valid UTF-8, without the white space between its tokens: the form that a `json`
/// column holds. Returns the end of the copy, or null if the text is not JSON or is nested more than 1,000 deep. It
/// needs room for the text.
char* compact_json(char* out, std::string_view text);

/// The same for padded text that is known to be JSON. `out` may be the text itself.
char* compact_valid_json(char* out, std::string_view text);

/// The most bytes that escaping makes of one.
inline constexpr size_t json_escape_growth = 6;

/// Writes padded text as it stands between a string's quotes. Only `"`, `\` and control characters are escaped.
char* escape_json(char* out, std::string_view text);
/// Any text as a JSON string, with its quotes.
std::string quote_json(std::string_view text);

/// The reverse of `escape_json`, for what a `JsonScanner` has passed. It needs room for the text, and gives null for
/// half of a surrogate pair, which is no character.
char* unescape_json(char* out, std::string_view escaped);

}  // namespace tenon
