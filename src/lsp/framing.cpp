#include "lsp/framing.h"

#include <charconv>
#include <istream>
#include <ostream>

#include "base/usage_error.h"
#include "values/utf8.h"

namespace tenon::lsp {

std::optional<std::string> read_message(std::istream& input) {
  constexpr std::string_view key = "Content-Length:";
  constexpr size_t largest = size_t{64} << 20;
  size_t length = SIZE_MAX;
  for (std::string line; std::getline(input, line) && line != "\r" && !line.empty();) {
    if (!equals_ignoring_ascii_case(std::string_view(line).substr(0, key.size()), key)) continue;
    const size_t digits = std::min(line.find_first_not_of(' ', key.size()), line.size());
    std::from_chars(line.data() + digits, line.data() + line.size(), length);
  }
  if (!input) return std::nullopt;
  if (length > largest) {
    throw usage_error("a message has no Content-Length of at most 64 MB",
                      "`tenon lsp` speaks the Language Server Protocol, and is started by an editor");
  }
  std::string body(length, '\0');
  return input.read(body.data(), static_cast<std::streamsize>(length)) ? std::optional(std::move(body)) : std::nullopt;
}

void write_message(std::ostream& output, std::string_view body) {
  output << "Content-Length: " << body.size() << "\r\n\r\n" << body << std::flush;
}

}  // namespace tenon::lsp
