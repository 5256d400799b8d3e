#include "base/source_file.h"

#include <fmt/format.h>
#include <algorithm>

namespace tenon {

SourceFile::SourceFile(std::string path, std::string text)
    : path_(std::move(path)), text_(std::move(text)), line_starts_{0} {
  for (size_t at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1)) {
    line_starts_.push_back(static_cast<uint32_t>(at + 1));
  }
}

int SourceFile::line_of(uint32_t offset) const {
  return static_cast<int>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin());
}

int SourceFile::column_of(uint32_t offset) const {
  const std::string_view before = text({line_starts_[line_of(offset) - 1], offset});
  return 1 + static_cast<int>(std::ranges::count_if(before, [](char byte) { return (byte & 0xC0) != 0x80; }));
}

Span SourceFile::line_span(int line) const {
  Span span{line_starts_[line - 1], line < line_count() ? line_starts_[line] - 1 : static_cast<uint32_t>(text_.size())};
  if (span.end > span.begin && text_[span.end - 1] == '\r') --span.end;
  return span;
}

std::string Location::to_string() const { return file ? fmt::format("{}:{}", file->path(), line()) : std::string(); }

}  // namespace tenon
