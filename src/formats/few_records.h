#pragma once

#include "formats/block_cutter.h"

namespace tenon::formats {

/// Keeps the blocks of a wide shape small where its records are short, since each takes a slot in every column.
class FewRecords {
 public:
  /// Every record holds `marker` at least once.
  FewRecords(const Type& row, char marker);

  /// Shows `find_cut` a shorter text first, where the whole may hold too many records.
  BlockCutter::Cut cut(std::string_view text, bool at_end, const BlockCutter::FindCut& find_cut) const;

 private:
  size_t most_records_;
  char marker_;
};

}  // namespace tenon::formats
