#include "base/fault.h"

#include <fmt/format.h>

#include "base/secrets.h"

namespace tenon {

std::string quote_value(std::string_view text) {
  const std::string hidden = hide_secrets(text);
  text = hidden;
  constexpr size_t longest = 80;
  size_t shown = std::min(text.size(), longest);
  while (shown > 0 && shown < text.size() && (text[shown] & 0xC0) == 0x80) --shown;
  std::string quoted = "\"";
  for (const char byte : text.substr(0, shown)) {
    // A no-break space would look like the plain one that a pattern expects.
    if (byte == '\xA0' && quoted.back() == '\xC2') {
      quoted.replace(quoted.size() - 1, 1, "\\u00a0");
    } else if (byte == '\n') {
      quoted += "\\n";
    } else if (byte == '\t') {
      quoted += "\\t";
    } else if (static_cast<uint8_t>(byte) < 0x20 || byte == 0x7F) {
      quoted += fmt::format("\\u{:04x}", static_cast<int>(byte));
    } else {
      quoted += byte;
    }
  }
  return quoted + (shown < text.size() ? "…\"" : "\"");
}

Failure::Failure(Code code, std::string message, std::string file, int64_t line)
    : code(code), message(std::move(message)), file(std::move(file)), line(line) {}

}  // namespace tenon
