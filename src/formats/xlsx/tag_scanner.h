#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tenon::formats::xlsx {

struct Tag {
  bool opens(std::string_view wanted) const { return !is_end && name == wanted; }
  bool closes(std::string_view wanted) const { return is_end && name == wanted; }
  /// As it is written, by its name without a prefix.
  std::optional<std::string_view> attribute(std::string_view wanted) const;

  const char* start = nullptr;
  std::string_view prefix;  ///< With its colon.
  std::string_view name;
  std::string_view attributes;
  bool is_end = false;
  bool is_empty = false;
};

/// Walks the XML of a workbook. Unlike a parser it can start at any tag, so that workers can share a sheet. It throws
/// `damaged` for what it cannot read.
class TagScanner {
 public:
  TagScanner(std::string_view text, const std::string& file) : rest_(text), file_(file) {}

  /// Passes over text and comments. False if no whole tag is left.
  bool next(Tag& tag);
  /// The next tag directly inside the element whose start was read; false at its end. The caller reads or skips each.
  bool next_child(const Tag& parent, Tag& child);
  void skip_element(const Tag& start);

  /// Adds the text of an element that has no children.
  void append_text(const Tag& start, std::string& out);
  /// Adds the text of a shared or inline string, from all its runs but without its phonetic guide.
  void append_string(const Tag& start, std::string& out);
  /// An attribute with its references replaced; "" if it is absent.
  std::string text_of(const Tag& tag, std::string_view attribute) const;

  std::string_view rest() const { return rest_; }
  void move_to(const char* place) { rest_ = {place, rest_.end()}; }
  [[noreturn]] void fail(std::string_view how) const;

 private:
  bool skip_past(std::string_view end);
  void append_unescaped(std::string_view text, std::string& out) const;

  std::string_view rest_;
  const std::string& file_;
};

/// Replaces each `_x000D_` from `from` on with the character that it stands for.
void replace_code_escapes(std::string& text, size_t from);
/// Whether the text starts like `_x000D_`.
bool starts_with_code_escape(std::string_view text);

/// Digits and nothing else.
std::optional<uint32_t> parse_count(std::string_view text, int base = 10);

}  // namespace tenon::formats::xlsx
