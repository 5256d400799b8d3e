#pragma once

#include <string>
#include <vector>

#include "formats/block_cutter.h"
#include "simd/delimited.h"

namespace tenon::formats::csv {

/// What the top of a file says about its rows.
struct TableStart {
  simd::Delimiters delimiters;
  bool has_header = true;
  /// The header, or without one the first row.
  std::vector<std::string> first_row;
  /// For each declared field, its column.
  std::vector<size_t> columns;
  /// The cells that each row must have.
  size_t width = 0;
};

/// Leaves the cutter at the first row of data. It throws if no row holds every declared name.
TableStart find_table_start(const Spec& spec, BlockCutter& cutter);

}  // namespace tenon::formats::csv
