#include "formats/xml/escapes.h"

namespace tenon::formats::xml {
namespace {

std::string_view reference_for(char byte, Within within) {
  const bool attribute = within == Within::Attribute;
  switch (byte) {
    case '&':
      return "&amp;";
    case '<':
      return "&lt;";
    case '>':
      return "&gt;";
    case '\r':
      return "&#13;";
    case '"':
      return attribute ? "&quot;" : "";
    case '\n':
      return attribute ? "&#10;" : "";
    case '\t':
      return attribute ? "&#9;" : "";
    default:
      return "";
  }
}

}  // namespace

size_t append_escaped(Buffer& out, std::string_view text, Within within) {
  size_t copied = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (forbidden_size(&text[at])) return at;
    const std::string_view reference = reference_for(text[at], within);
    if (reference.empty()) continue;
    out.append(text.substr(copied, at - copied));
    out.append(reference);
    copied = at + 1;
  }
  out.append(text.substr(copied));
  return text.size();
}

}  // namespace tenon::formats::xml
