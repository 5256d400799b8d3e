#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tenon {

/// The bytes [begin, end) of a script.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;

  bool operator==(const Span&) const = default;
};

/// The text of one script, with its lines indexed.
class SourceFile {
 public:
  SourceFile(std::string path, std::string text);

  const std::string& path() const { return path_; }
  const std::string& text() const { return text_; }
  std::string_view text(Span span) const { return std::string_view(text_).substr(span.begin, span.end - span.begin); }

  /// Lines and columns count from 1, columns in code points.
  int line_of(uint32_t offset) const;
  int column_of(uint32_t offset) const;
  int line_count() const { return static_cast<int>(line_starts_.size()); }
  /// The line without its line end.
  Span line_span(int line) const;

 private:
  std::string path_;
  std::string text_;
  std::vector<uint32_t> line_starts_;
};

/// A place in a script. Whoever holds one also keeps its file alive.
struct Location {
  const SourceFile* file = nullptr;
  Span span;

  int line() const { return file ? file->line_of(span.begin) : 0; }
  std::string_view text() const { return file ? file->text(span) : std::string_view(); }
  /// "main.tenon:4", or "" for no place.
  std::string to_string() const;
};

}  // namespace tenon
