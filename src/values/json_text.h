#pragma once

#include <string_view>

namespace tenon {

/// Copies one JSON value, which is valid UTF-8, without the white space between its tokens: the form that a `json`
/// column holds. Returns the end of the copy, or null if the text is not JSON or is nested more than 1,000 deep.
char* compact_json(char* out, std::string_view text);

}  // namespace tenon
