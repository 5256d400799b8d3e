#pragma once

#include <memory>
#include <vector>

#include "engine/store/sort_entry.h"
#include "engine/store/spill_file.h"

namespace tenon::engine {

/// Part of a spilled run, back in memory.
struct SortPage {
  Arena bytes;
  std::vector<SortEntry> entries;
};

/// Entries in order: first those in `window`, and then those of the pages on disk.
struct SortedRun {
  std::span<const SortEntry> window;
  std::vector<Extent> pages;
  size_t pages_read = 0;
  std::shared_ptr<const SortPage> page;
};

/// Entries that all come after those of the block before. `sort` puts them in order among themselves.
struct SortBlock {
  void sort() { sort_entries(entries, scratch); }

  PageArray<SortEntry> entries;
  PageArray<SortEntry> scratch;
  std::vector<std::shared_ptr<const SortPage>> pages;
};

enum class Together : uint8_t { Nothing, SameHighWord };

/// Cuts several runs into blocks at common keys. That is quick, and leaves the comparing to many workers.
class Merger {
 public:
  static constexpr size_t page_size = size_t{64} << 10;

  Merger(std::vector<SortedRun> runs, SpillFile& file, size_t block_rows, Together together);

  /// False at the end.
  bool take(SortBlock& block);
  /// Writes all that is left as one run.
  SortedRun spill(SortBlock& block);

 private:
  bool refill();
  SortEntry choose_bound();
  void move_entries(SortBlock& block);

  std::vector<SortedRun> runs_;
  SpillFile& file_;
  size_t block_rows_;
  Together together_;
  /// How far ahead the bound is looked for in each run, and how many entries of each are up to it.
  size_t reach_;
  std::vector<size_t> counts_;
};

}  // namespace tenon::engine
