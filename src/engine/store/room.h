#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <string>

namespace tenon::engine {

/// The memory of a run, split evenly among the steps that hold rows and have not finished.
struct Budget {
  size_t bytes = 0;
  size_t threads = 1;
  std::string spill_folder;
  std::atomic<size_t> holders = 0;
};

/// What one step, or one part of it, may hold before it spills.
class Room {
 public:
  Room(Budget& budget, std::atomic<uint64_t>& spilled_bytes) : budget_(&budget), spilled_bytes_(&spilled_bytes) {}

  size_t bytes() const {
    if (unlimited_) return SIZE_MAX / 4;
    // A partition needs some room whatever the budget, or it would be split without end.
    const size_t least = level_ ? size_t{256} << 10 : 0;
    return std::max(least, budget_->bytes / std::max<size_t>(1, budget_->holders) / parts_);
  }
  Room divided(size_t parts) const {
    Room part = *this;
    part.parts_ *= parts;
    return part;
  }
  /// For a step that may not wait for the end of its input, and so cannot spill.
  Room unlimited() const {
    Room all = *this;
    all.unlimited_ = true;
    return all;
  }
  /// For work on one spilled partition. The workers share half the room, and their results get the other half.
  Room for_partition() const {
    Room part = divided(level_ ? 1 : 2 * threads());
    ++part.level_;
    return part;
  }
  /// How many times the rows have been split into partitions.
  size_t level() const { return level_; }
  /// False once the bits of a hash have run out.
  bool can_split() const { return level_ < 8; }

  void enter() const { budget_->holders += level_ == 0; }
  void leave() const { budget_->holders -= level_ == 0; }

  size_t threads() const { return budget_->threads; }
  const std::string& spill_folder() const { return budget_->spill_folder; }
  void count_spilled(size_t bytes) const { *spilled_bytes_ += bytes; }

 private:
  Budget* budget_;
  std::atomic<uint64_t>* spilled_bytes_;
  size_t parts_ = 1;
  size_t level_ = 0;
  bool unlimited_ = false;
};

}  // namespace tenon::engine
