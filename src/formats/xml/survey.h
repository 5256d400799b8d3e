#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/format.h"
#include "formats/type_guess.h"

namespace tenon::formats::xml {

/// What a document holds at one path of element names, or in one attribute there.
struct Sighting {
  std::string local;
  std::string uri;
  std::string prefix;  ///< As first seen.
  bool is_attribute = false;
  bool repeats = false;  ///< Within one parent.
  bool has_text = false;
  ValueGuess value;
  uint64_t count = 0;
  /// Elements are numbered in the order of the document.
  uint64_t first_number = 0;
  uint64_t last_number = 0;
  uint64_t last_parent = 0;
  uint64_t largest_size = 0;                     ///< In bytes.
  std::vector<std::unique_ptr<Sighting>> parts;  ///< In the order of first appearance.

  size_t likely_next = 0;
  std::unordered_multimap<std::string_view, size_t> positions;
};

/// Reads the whole document. Its root element is the one part of the result.
Sighting survey_document(const Spec& spec, std::unique_ptr<io::Input> input);

}  // namespace tenon::formats::xml
