#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/block_cutter.h"
#include "simd/delimited.h"

namespace tenon::formats::csv {

/// One way to read the row at the top of what is left.
struct TopRow {
  char separator = ',';
  std::vector<std::string> cells;
  size_t size = 0;  ///< With its line end.
  bool is_well_formed = true;

  /// Up to the last cell that is not blank.
  size_t used_width() const;
};

/// Steps through the lines above a table's rows, while the separator is not yet known.
class TopRows {
 public:
  /// Passes over a `sep=` line and the lines of `skip:`.
  TopRows(const Spec& spec, BlockCutter& cutter);

  /// Those that the file may have: one, if an option or a `sep=` line names it.
  const std::string& separators() const { return separators_; }
  bool at_end();
  TopRow peek(char separator);
  /// Under the first separator that it holds.
  TopRow peek();
  /// Goes by lines even within quotes, since a title need not be CSV.
  void skip_lines(int64_t count);

 private:
  BlockCutter& cutter_;
  std::optional<char> quote_;
  std::string separators_;
};

}  // namespace tenon::formats::csv
