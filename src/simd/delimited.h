#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tenon::simd {

/// Two different bytes, neither of them a letter or a line end.
struct Delimiters {
  char separator = ',';
  std::optional<char> quote = '"';
};

/// For each 64 bytes of the text, a word with a bit for each byte.
struct DelimitedMasks {
  uint64_t* cell_ends;     ///< Separators and line ends outside quotes. Of CR LF, the CR.
  uint64_t* record_ends;   ///< Those that are line ends.
  uint64_t* after_quotes;  ///< What follows a closing quote but ends no cell: the second of `""`, or a mistake.
};

struct DelimitedSummary {
  size_t line_ends = 0;  ///< Within quotes too.
  bool has_quotes = false;
  bool ends_in_quotes = false;
};

/// Finds the cells of CSV that starts at a record. A quote opens only at the start of a cell; elsewhere it is text.
DelimitedSummary scan_delimited(std::string_view text, Delimiters delimiters, DelimitedMasks masks);

}  // namespace tenon::simd
