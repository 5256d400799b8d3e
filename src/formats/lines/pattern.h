#pragma once

#include <expected>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::formats::lines {

/// Text with holes, such as "{time} [{level}] {message}". A brace that is text is doubled.
struct Pattern {
  std::vector<std::string> holes;     ///< Their names.
  std::vector<std::string> literals;  ///< Before each hole, and after the last.

  /// Or what is wrong with it.
  static std::expected<Pattern, std::string> parse(std::string_view text);

  /// Gives each hole the shortest text that lets all of the padded line match.
  bool match(std::string_view line, std::string_view* values) const;
};

}  // namespace tenon::formats::lines
