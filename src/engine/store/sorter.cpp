#include "engine/store/sorter.h"

#include <algorithm>
#include <bit>

namespace tenon::engine {
namespace {

constexpr size_t number_size = 6;

/// Small enough to be sorted in the cache.
constexpr size_t chunk_rows = size_t{1} << 16;

std::string whole_key(const SortEntry& entry) {
  std::string key(key_start_size, '\0');
  store(store(key.data(), std::byteswap(entry.high)), std::byteswap(entry.low));
  return key.append(entry.key_rest());
}

}  // namespace

Sorter::Sorter(const Room& room, std::optional<size_t> top)
    : room_(room), top_(top), file_(room), piles_(room.threads()) {}

inline void Sorter::append(Pile& pile, SortEntry entry) {
  if (pile.chunks.empty() || pile.chunks.back().size() == chunk_rows) [[unlikely]] {
    if (!pile.chunks.empty()) sort_entries(pile.chunks.back(), pile.block.scratch);
    pile.chunks.emplace_back().reserve(pile.rows ? chunk_rows : 0);
  }
  pile.chunks.back().push_back(entry);
}

void Sorter::add(Worker& worker, const std::string_view* keys, uint64_t first_number, PackedRows rows) {
  Pile& pile = piles_[worker];
  size_t bytes = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    char* const payload = pile.payloads->reserve(2 * size_prefix + rows[i].size() + keys[i].size() + number_size);
    char* const key = copy_padded(payload + size_prefix, rows[i]);
    store(copy_padded(key, keys[i]), std::byteswap((first_number + i) << (64 - 8 * number_size)));
    const size_t key_size = keys[i].size() + number_size;
    append(pile, start_entry({key, key_size}, payload));
    const size_t rest = key_size - std::min(key_size, key_start_size);
    std::memmove(key, key + key_start_size, rest);
    char* const end = store(key + rest, static_cast<uint32_t>(rest));
    store(payload, static_cast<uint32_t>(end - payload - size_prefix));
    bytes += pile.payloads->keep(end).size();
  }
  settle(pile, rows.size(), bytes);
}

void Sorter::add(Worker& worker, const uint64_t* keys, uint64_t first_number, PackedRows rows) {
  Pile& pile = piles_[worker];
  size_t bytes = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    append(pile, {keys[i], first_number + i, store_sized(*pile.payloads, rows[i])});
    bytes += size_prefix + rows[i].size();
  }
  settle(pile, rows.size(), bytes);
}

void Sorter::settle(Pile& pile, size_t rows, size_t bytes) {
  if (rows == 0) return;
  rows_ += rows;
  bytes_ += bytes;
  pile.rows += rows;
  pile.bytes += bytes;
  if (top_ && pile.rows / 2 >= *top_ && pile.rows >= 1024) keep_top(pile);
  // An arena holds up to a quarter more than it has handed out.
  if (pile.bytes + pile.bytes / 4 + pile.rows * sizeof(SortEntry) > room_.bytes() / room_.threads()) spill(pile);
}

size_t Sorter::block_rows() const {
  constexpr size_t block_bytes = size_t{256} << 10;
  return std::clamp<size_t>(block_bytes / (1 + bytes_ / (1 + rows_)), 2, 4096);
}

std::vector<SortedRun> Sorter::sorted_runs(Pile& pile) {
  std::vector<SortedRun> runs;
  if (!pile.chunks.empty()) sort_entries(pile.chunks.back(), pile.block.scratch);
  for (const PageArray<SortEntry>& chunk : pile.chunks) runs.push_back({chunk});
  return runs;
}

void Sorter::spill(Pile& pile) {
  SortedRun run = Merger(sorted_runs(pile), file_, block_rows(), Together::Nothing).spill(pile.block);
  pile.chunks.clear();
  pile.payloads->reset();
  pile.rows = pile.bytes = 0;
  const std::lock_guard lock(mutex_);
  spilled_.push_back(std::move(run));
}

void Sorter::keep_top(Pile& pile) {
  Merger merger(sorted_runs(pile), file_, block_rows(), Together::Nothing);
  Pile kept;
  while (kept.rows < *top_ && merger.take(pile.block)) {
    pile.block.sort();
    for (const SortEntry& entry : pile.block.entries) {
      if (kept.rows == *top_) break;
      append(kept, {entry.high, entry.low, kept.payloads->copy(entry.stored()).data()});
      ++kept.rows;
      kept.bytes += entry.stored().size();
    }
  }
  kept.last_key_needed = whole_key(kept.chunks.back().back());
  pile = std::move(kept);
}

/// Merges runs until a page of each fits in the room.
void Sorter::shorten_runs(Crew& crew) {
  const size_t most_runs = std::max<size_t>(8 * room_.threads(), room_.bytes() / (4 * Merger::page_size));
  while (spilled_.size() > most_runs) {
    std::vector<SortedRun> runs = std::exchange(spilled_, {});
    const auto merge = [&](size_t begin, size_t size, Worker& worker) {
      std::vector<SortedRun> some(std::move_iterator(&runs[begin]), std::move_iterator(&runs[begin] + size));
      SortedRun run = Merger(std::move(some), file_, block_rows(), Together::Nothing).spill(piles_[worker].block);
      const std::lock_guard lock(mutex_);
      spilled_.push_back(std::move(run));
    };
    crew.run_ranges(
        runs.size(), most_runs / room_.threads(), [] { return true; }, merge);
  }
}

void Sorter::for_each(const std::function<void(const SortEntry&)>& visit) {
  piles_.for_each([&](const Pile& pile) {
    for (const PageArray<SortEntry>& chunk : pile.chunks) std::ranges::for_each(chunk, visit);
  });
}

void Sorter::drain(Crew& crew, Together together, const std::function<bool()>& wants_more, const Consume& consume) {
  std::vector<Pile*> piles;
  piles_.for_each([&](Pile& pile) { piles.push_back(&pile); });
  std::vector<SortedRun> runs;
  if (spilled_.empty()) {
    for (Pile* pile : piles) std::ranges::move(sorted_runs(*pile), std::back_inserter(runs));
  } else {
    const auto empty_pile = [&](size_t index, size_t, Worker&) {
      if (piles[index]->rows) spill(*piles[index]);
      piles[index]->payloads->release();
    };
    crew.run_ranges(
        piles.size(), 1, [] { return true; }, empty_pile);
    shorten_runs(crew);
    runs = std::move(spilled_);
  }
  // Each block takes a look at every run.
  const size_t rows = std::max(block_rows(), block_rows() * runs.size() / 256);
  Merger merger(std::move(runs), file_, rows, together);
  crew.run([&](Worker& worker) { return wants_more() && merger.take(piles_[worker].block); },
           [&](Worker& worker) {
             piles_[worker].block.sort();
             consume(piles_[worker].block.entries, worker);
           });
  for (Pile* pile : piles) *pile = Pile();
}

std::span<const char*> rows_of(std::span<const SortEntry> entries, Arena& arena) {
  const std::span rows(arena.allocate<const char*>(entries.size()), entries.size());
  // The rows lie all over memory. Bringing them together once spares every later step its cache misses.
  constexpr size_t ahead = 12;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (i + ahead < entries.size()) entries[i + ahead].prefetch();
    const std::string_view row = load_sized(entries[i].payload);
    rows[i] = arena.keep(copy_padded(arena.reserve(row.size()), row)).data();
  }
  return rows;
}

}  // namespace tenon::engine
