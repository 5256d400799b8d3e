#pragma once

#include <span>
#include <vector>

#include "base/arena.h"
#include "base/buffer.h"
#include "engine/store/sized_bytes.h"
#include "engine/store/spill_file.h"

namespace tenon::engine {

/// Packed rows that are read back in the order in which they came, a page at a time. Only the last page is in memory.
class Spool {
 public:
  Spool(SpillFile& file, size_t page_size) : file_(&file), page_size_(page_size) {}

  /// The row has padding after it.
  void add(std::string_view row) {
    open_page_.keep(store_sized(open_page_.reserve(size_prefix + row.size()), row));
    ++rows_;
    if (open_page_.size() >= page_size_) flush();
  }
  /// Moves the last page to the file too, and frees its memory.
  void close();

  size_t rows() const { return rows_; }
  size_t pages() const { return extents_.size() + !open_page_.empty(); }
  size_t rows_before(size_t page) const { return page ? page_ends_[page - 1] : 0; }
  /// Where each row of a page starts.
  std::span<const char*> read(size_t page, Arena& arena) const;

 private:
  void flush();

  SpillFile* file_;
  size_t page_size_;
  Buffer open_page_;
  std::vector<Extent> extents_;
  std::vector<size_t> page_ends_;
  size_t rows_ = 0;
};

/// Spools that share rows by the hashes of their keys. Each level of splitting uses other bits.
class Partitions {
 public:
  static constexpr size_t bits = 6;
  static constexpr size_t count = size_t{1} << bits;

  explicit Partitions(const Room& room);

  void add(std::string_view row, uint64_t hash) {
    spools_[(hash >> shift_) % count].add(row);
    empty_ = false;
  }
  void close();

  bool empty() const { return empty_; }
  const Spool& operator[](size_t partition) const { return spools_[partition]; }

 private:
  SpillFile file_;
  size_t shift_;
  std::vector<Spool> spools_;
  bool empty_ = true;
};

}  // namespace tenon::engine
