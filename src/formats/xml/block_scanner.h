#pragma once

#include <optional>
#include <string>

#include "formats/xml/document_cutter.h"
#include "formats/xml/scanner.h"

namespace tenon::formats::xml {

/// Shows a handler of `Scanner` one block after its context, and calls its `start_block()` between the two.
class BlockScanner {
 public:
  explicit BlockScanner(std::string file) : file_(std::move(file)) {}

  /// Throws the `Failure` that ends the input in this block, after all that comes before it.
  template <class Handler>
  void scan(DocumentBlock& block, Arena& arena, Handler& handler) {
    scanner_.reset(arena);
    Scanner::Stop stop = scanner_.scan(terminated(block.context), handler);
    if (stop != Scanner::Stop::End) throw bad_context(block);
    handler.start_block();
    const std::string_view text = valid_text(block);
    const char following = std::exchange(block.bytes.data()[text.size()], '\0');
    stop = scanner_.scan(text, handler);
    block.bytes.data()[text.size()] = following;
    check_end(block, stop, text.size());
  }

 private:
  static std::string_view terminated(Buffer& buffer);
  static std::string_view valid_text(DocumentBlock& block);
  Failure bad_context(const DocumentBlock& block) const;
  void check_end(const DocumentBlock& block, Scanner::Stop stop, size_t valid_size) const;
  std::optional<Failure> ask_expat(const DocumentBlock& block) const;

  std::string file_;
  Scanner scanner_;
};

}  // namespace tenon::formats::xml
