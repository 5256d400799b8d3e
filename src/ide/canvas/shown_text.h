#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/tree.h"

namespace tenon::ide::canvas {

/// A file as the page has it: with LF line ends, no byte order mark, dots for passwords, and offsets in UTF-16 units.
class ShownText {
 public:
  explicit ShownText(const syntax::Tree& tree);

  const std::string& text() const { return shown_; }
  std::string_view text(Span in_file) const;
  uint32_t to_page(uint32_t in_file) const { return places_[std::min<size_t>(in_file, places_.size() - 1)].unit; }
  uint32_t to_file(uint32_t on_page) const;

  /// The file's text, once the page's has become `typed`. Refuses if a password's dots were moved or copied.
  std::string retyped(std::string_view typed) const;

 private:
  struct Place {
    uint32_t byte;  ///< In the shown text.
    uint32_t unit;
  };

  uint32_t file_offset_of(size_t shown_byte) const;

  std::string file_;
  std::string shown_;
  std::vector<Span> passwords_;
  std::vector<Place> places_;  ///< For each byte of the file, and its end.
  uint32_t start_ = 0;         ///< After a byte order mark.
};

}  // namespace tenon::ide::canvas
