#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/block_cutter.h"
#include "formats/xml/names.h"

namespace tenon::formats::xml {

/// A part of a document that holds whole rows, and can be read without the parts before it.
struct DocumentBlock : TextBlock {
  /// The start tags of the elements that are open where the block starts, and among them the elements that `../Name`
  /// reads. With the block's text after it, it is the start of a document.
  Buffer context;
  /// How many of those open elements, from the root, already hold a row.
  size_t levels_with_rows = 0;
  /// What ends the input after this block, unless the block itself is malformed.
  std::optional<Failure> failure;
};

/// Cuts a document anywhere but within a row or a value above it, so that what is skipped streams too. It checks
/// nothing: where the text is malformed, the first block that holds the mistake fails when it is scanned.
class DocumentCutter {
 public:
  /// With an invalid row type, no element is a row.
  DocumentCutter(const ReadSpec& spec, std::unique_ptr<io::Input> input);

  /// False once it has given the block that is `last` or has a failure.
  bool fetch(DocumentBlock& block);

 private:
  struct OpenElement {
    std::string tag;
    std::string values;  ///< Its children that `../Name` reads.
  };

  struct Place {
    std::vector<OpenElement> open;
    size_t levels_on_path = 0;
    size_t levels_with_rows = 0;
    bool has_rows = false;
    size_t most_levels_on_path = 0;
    std::vector<std::string> other_names;  ///< Those found in place of the next step, at that level.
  };

  enum class Role : uint8_t { Ancestor, Row, Value, Other };

  size_t find_cut(std::string_view text, Place& place) const;
  Role role_of(std::string_view tag, Place& place) const;
  std::optional<Failure> missing_path() const;

  BlockCutter cutter_;
  std::string each_;
  bool wants_rows_;
  std::vector<NameTest> path_;
  std::vector<std::vector<std::string>> value_names_;  ///< For each ancestor of the row.
  Place place_;
  bool done_ = false;
};

}  // namespace tenon::formats::xml
