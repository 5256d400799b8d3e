#pragma once

#include <string_view>

/// Where tags and elements end, found without checking them. The answers are right for well-formed XML. Each function
/// takes padded text that starts with `<`, and gives the size of what starts there, or 0 if the text ends first.
namespace tenon::formats::xml {

/// A start or end tag, a comment, a processing instruction or a CDATA section.
size_t token_size(std::string_view text);
/// From a start tag to its end tag.
size_t element_size(std::string_view text);

}  // namespace tenon::formats::xml
