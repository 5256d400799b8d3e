#pragma once

#include <cstddef>
#include <string_view>

namespace tenon {

constexpr size_t base64_size(size_t bytes) { return (bytes + 2) / 3 * 4; }

/// Writes exactly `base64_size` bytes, with `=` and no line ends, and returns their end.
char* print_base64(char* out, std::string_view bytes);

/// Writes at most `text.size()` bytes and returns their end, or null if the text is not Base64. White space is
/// skipped, and the closing `=` may be missing.
char* parse_base64(char* out, std::string_view text);

}  // namespace tenon
