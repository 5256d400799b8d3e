#pragma once

#include <string_view>

/// Distinguished names are spelled as RFC 4514 says.
namespace tenon::functions {

/// A name such as `cn`, or an OID.
bool is_attribute_name(std::string_view name);
/// The place of the first `mark` that is not escaped, or the size of the text.
size_t find_mark(std::string_view dn, char mark);

/// Writes at most three bytes for each of the value's, and returns their end.
char* escape_dn_value(char* out, std::string_view value);
/// Writes at most `spelled.size()` bytes and returns their end, or null if the last escape is cut off.
char* unescape_dn_value(char* out, std::string_view spelled);

}  // namespace tenon::functions
