#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "engine/store/merger.h"
#include "engine/store/row_codec.h"
#include "engine/work/crew.h"

namespace tenon::engine {

/// Sorts packed rows, on disk if they pass its room. Each worker adds to a pile of its own.
class Sorter {
 public:
  using Consume = std::function<void(std::span<const SortEntry>, Worker&)>;

  /// With `top`, rows that cannot be among that many first ones may be dropped.
  explicit Sorter(const Room& room, std::optional<size_t> top = {});

  /// Rows sort by their key, and then by a number that goes up from `first_number`.
  void add(Worker& worker, const std::string_view* keys, uint64_t first_number, PackedRows rows);
  void add(Worker& worker, const uint64_t* keys, uint64_t first_number, PackedRows rows);
  /// Later rows whose key is beyond this are not needed. Empty if any row may be.
  std::string_view last_key_needed(Worker& worker) { return piles_[worker].last_key_needed; }

  /// In any order, and only those that have not spilled.
  void for_each(const std::function<void(const SortEntry&)>& visit);
  /// One pass over all the rows in order.
  void drain(Crew& crew, Together together, const std::function<bool()>& wants_more, const Consume& consume);

 private:
  struct Pile {
    /// All but the last are sorted.
    std::vector<PageArray<SortEntry>> chunks;
    std::unique_ptr<Arena> payloads = std::make_unique<Arena>();
    size_t rows = 0;
    size_t bytes = 0;
    SortBlock block;
    std::string last_key_needed;
  };

  void append(Pile& pile, SortEntry entry);
  void settle(Pile& pile, size_t rows, size_t bytes);
  std::vector<SortedRun> sorted_runs(Pile& pile);
  void spill(Pile& pile);
  void keep_top(Pile& pile);
  void shorten_runs(Crew& crew);
  size_t block_rows() const;

  Room room_;
  std::optional<size_t> top_;
  SpillFile file_;
  PerWorker<Pile> piles_;
  std::atomic<size_t> rows_ = 0;
  std::atomic<size_t> bytes_ = 0;
  std::mutex mutex_;
  std::vector<SortedRun> spilled_;
};

/// Copies of the entries' rows.
std::span<const char*> rows_of(std::span<const SortEntry> entries, Arena& arena);

}  // namespace tenon::engine
