#pragma once

#include <span>
#include <vector>

#include "base/arena.h"
#include "formats/block_cutter.h"
#include "simd/delimited.h"

namespace tenon::formats::csv {

/// Places in the text of whole records, in order. A last record with no line end ends at the size of the text.
struct Marks {
  std::span<const uint32_t> cell_ends;
  std::span<const uint32_t> record_ends;
  /// What follows a closing quote but ends no cell: the second of `""`, or a mistake.
  std::span<const uint32_t> after_quotes;
};

/// Finds where CSV can be cut, and keeps what it saw on the way so that the text is scanned only once.
class Scanner {
 public:
  explicit Scanner(simd::Delimiters delimiters) : delimiters_(delimiters) {}

  /// As a `BlockCutter::FindCut`, for at most this many records.
  BlockCutter::Cut cut(std::string_view text, bool at_end, size_t most_records);
  /// For the text of the latest cut.
  Marks marks(std::string_view text, Arena& arena);

  bool has_quotes() const { return summary_.has_quotes; }
  /// Whether the latest cut, or all the text if it gave none, ends in a cell whose quote is still open.
  bool ends_in_quotes() const { return summary_.ends_in_quotes; }

 private:
  /// The place after the last line end that is a record's end and lies before `limit`, or 0.
  size_t last_record_end(std::string_view text, size_t limit) const;
  size_t limit_for(size_t records, size_t size) const;

  simd::Delimiters delimiters_;
  simd::DelimitedSummary summary_;
  std::vector<uint64_t> cell_ends_;
  std::vector<uint64_t> record_ends_;
  std::vector<uint64_t> after_quotes_;
};

/// The text between a cell's quotes, with each doubled quote made single. It needs padding.
std::string_view undouble_quotes(std::string_view text, char quote, Arena& arena);

}  // namespace tenon::formats::csv
