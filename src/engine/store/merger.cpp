#include "engine/store/merger.h"

#include <algorithm>

#include "base/buffer.h"

namespace tenon::engine {
namespace {

std::shared_ptr<const SortPage> read_page(const SpillFile& file, Extent extent) {
  const auto page = std::make_shared<SortPage>();
  const std::string_view bytes = file.read(extent, page->bytes);
  for (const char* next = bytes.data(); next != bytes.end(); next = page->entries.back().stored().end()) {
    page->entries.emplace_back(load<uint64_t>(next), load<uint64_t>(next + sizeof(uint64_t)), next + key_start_size);
  }
  return page;
}

}  // namespace

Merger::Merger(std::vector<SortedRun> runs, SpillFile& file, size_t block_rows, Together together)
    : runs_(std::move(runs)),
      file_(file),
      block_rows_(block_rows),
      together_(together),
      reach_(1 + block_rows / (1 + runs_.size())) {}

/// Leaves only the runs that have entries, and tells whether there are any.
bool Merger::refill() {
  for (SortedRun& run : runs_) {
    if (!run.window.empty() || run.pages_read == run.pages.size()) continue;
    run.page = read_page(file_, run.pages[run.pages_read++]);
    run.window = run.page->entries;
  }
  std::erase_if(runs_, [](const SortedRun& run) { return run.window.empty(); });
  counts_.resize(runs_.size());
  return !runs_.empty();
}

SortEntry Merger::choose_bound() {
  for (;;) {
    const auto reached = [&](const SortedRun& run) { return run.window.first(std::min(reach_, run.window.size())); };
    SortEntry bound = reached(runs_[0]).back();
    for (const SortedRun& run : runs_) bound = std::min(bound, reached(run).back());
    size_t total = 0;
    for (size_t i = 0; i < runs_.size(); ++i) {
      const std::span<const SortEntry> near = reached(runs_[i]);
      const auto end = bound < near[0] ? near.begin() : std::upper_bound(near.begin(), near.end(), bound);
      total += counts_[i] = static_cast<size_t>(end - near.begin());
    }
    if (total > 2 * block_rows_ && reach_ > 1) {
      reach_ /= 2;
      continue;
    }
    if (total < block_rows_ / 2) reach_ = std::min(2 * reach_, block_rows_);
    return bound;
  }
}

void Merger::move_entries(SortBlock& block) {
  for (size_t i = 0; i < runs_.size(); ++i) {
    if (counts_[i] == 0) continue;
    SortedRun& run = runs_[i];
    block.entries.insert(block.entries.end(), run.window.data(), run.window.data() + counts_[i]);
    run.window = run.window.subspan(counts_[i]);
    if (run.page) block.pages.push_back(run.page);
  }
}

bool Merger::take(SortBlock& block) {
  block.entries.clear();
  block.pages.clear();
  uint64_t high = 0;
  while (block.entries.size() <= block_rows_ / 2 && refill()) {
    high = choose_bound().high;
    move_entries(block);
  }
  for (size_t known = 0; together_ == Together::SameHighWord && known < block.entries.size() && refill();) {
    known = block.entries.size();
    for (size_t i = 0; i < runs_.size(); ++i) {
      const std::span<const SortEntry> window = runs_[i].window;
      const auto end = std::ranges::find_if(window, [&](const SortEntry& entry) { return entry.high != high; });
      counts_[i] = static_cast<size_t>(end - window.begin());
    }
    move_entries(block);
  }
  return !block.entries.empty();
}

SortedRun Merger::spill(SortBlock& block) {
  // Several pages go in one write.
  constexpr size_t write_size = 4 * page_size;
  SortedRun run;
  Buffer bytes;
  size_t page_start = 0;
  size_t placed = 0;
  const auto end_page = [&] {
    if (bytes.size() > page_start) run.pages.push_back({page_start, bytes.size() - page_start});
    page_start = bytes.size();
  };
  const auto write = [&] {
    const uint64_t offset = file_.append(bytes.view()).offset;
    for (; placed < run.pages.size(); ++placed) run.pages[placed].offset += offset;
    bytes.clear();
    page_start = 0;
  };
  while (take(block)) {
    block.sort();
    for (const SortEntry& entry : block.entries) {
      constexpr ptrdiff_t ahead = 12;
      if (&block.entries.back() - &entry >= ahead) (&entry)[ahead].prefetch();
      const std::string_view stored = entry.stored();
      bytes.keep(
          copy_padded(store(store(bytes.reserve(key_start_size + stored.size()), entry.high), entry.low), stored));
      if (bytes.size() - page_start < page_size) continue;
      end_page();
      if (bytes.size() >= write_size) write();
    }
  }
  end_page();
  write();
  return run;
}

}  // namespace tenon::engine
