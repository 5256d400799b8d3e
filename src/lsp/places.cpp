#include "lsp/places.h"

#include <fmt/format.h>
#include <algorithm>
#include <cctype>
#include <charconv>

#include "values/utf8.h"

namespace tenon::lsp {
namespace {

uint32_t units_of(char byte) { return is_continuation(byte) ? 0 : code_point_size(byte) == 4 ? 2 : 1; }

}  // namespace

Position position_of(const SourceFile& file, uint32_t offset) {
  const int line = file.line_of(offset);
  const uint32_t start = file.line_span(line).begin;
  Position position{static_cast<uint32_t>(line - 1)};
  for (const char byte : file.text({start, std::max(start, offset)})) position.character += units_of(byte);
  return position;
}

uint32_t offset_of(const SourceFile& file, Position position) {
  if (position.line >= static_cast<uint32_t>(file.line_count())) return static_cast<uint32_t>(file.text().size());
  const Span line = file.line_span(static_cast<int>(position.line) + 1);
  uint32_t offset = line.begin;
  for (uint32_t units = 0; offset < line.end; ++offset) {
    units += units_of(file.text()[offset]);
    if (units > position.character) break;
  }
  return offset;
}

std::string uri_of(const std::filesystem::path& file) {
  std::string uri = "file://";
  for (const unsigned char byte : std::filesystem::absolute(file).lexically_normal().string()) {
    const bool is_plain = std::isalnum(byte) || std::string_view("/-._~").contains(static_cast<char>(byte));
    uri += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

std::filesystem::path path_of(std::string_view uri) {
  if (!uri.starts_with("file://")) {
    std::string name(uri);
    std::ranges::replace(name, '/', '_');
    return std::filesystem::absolute(name);
  }
  uri.remove_prefix(std::min(uri.find('/', std::string_view("file://").size()), uri.size()));
  std::string path;
  for (size_t i = 0; i < uri.size(); ++i) {
    uint8_t byte = 0;
    const bool is_escape = uri[i] == '%' && i + 2 < uri.size() &&
                           std::from_chars(&uri[i + 1], &uri[i + 2] + 1, byte, 16).ptr == &uri[i + 2] + 1;
    path.push_back(is_escape ? static_cast<char>(byte) : uri[i]);
    i += is_escape ? 2 : 0;
  }
  return path;
}

}  // namespace tenon::lsp
