#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "base/arena.h"

namespace tenon::engine {

class Crew;

/// One thread, at work on one block.
struct alignas(64) Worker {
  Crew& crew;
  size_t index;
  /// Blocks are numbered in the order of their rows, and the numbers go on from one pass to the next.
  uint64_t block = 0;
  /// Reset for each block.
  Arena arena;
  /// When it left the last step, and with how many rows.
  std::chrono::steady_clock::time_point left_at;
  size_t left_with = 0;
};

template <class T>
class PerWorker {
 public:
  explicit PerWorker(size_t threads) : items_(threads) {}

  T& operator[](const Worker& worker) { return items_[worker.index].item; }
  void for_each(const std::function<void(T&)>& visit) {
    for (Padded& padded : items_) visit(padded.item);
  }

 private:
  struct alignas(64) Padded {
    T item{};
  };
  std::vector<Padded> items_;
};

/// The threads of a run. Each takes a block, and carries it all the way to the targets.
class Crew {
 public:
  Crew(size_t threads, const std::atomic<bool>* interrupted);
  /// A crew of only this worker, for passes of its own.
  explicit Crew(const Worker& worker);

  /// One pass. `fetch` runs on one worker at a time and gives false at the end; `work` runs on many at once. Where
  /// several blocks throw, the first block's exception is passed on.
  void run(const std::function<bool(Worker&)>& fetch, const std::function<void(Worker&)>& work);
  /// A pass over the numbers below `count`, in ranges of `step`, while `wants_more` holds.
  void run_ranges(size_t count, size_t step, const std::function<bool()>& wants_more,
                  const std::function<void(size_t begin, size_t size, Worker&)>& work);

  /// Throws if the run was interrupted, or if an earlier block has failed.
  void check(const Worker& worker) const;
  uint64_t first_block() const { return first_block_; }

 private:
  friend class Turn;

  void serve(Worker& worker, const std::function<bool(Worker&)>& fetch, const std::function<void(Worker&)>& work);
  void fail(const Worker& worker);
  void wake();

  const std::atomic<bool>* interrupted_;
  std::deque<Worker> workers_;
  std::vector<std::thread> threads_;

  std::mutex fetch_mutex_;
  bool ended_ = false;
  uint64_t first_block_ = 0;
  uint64_t next_block_ = 0;

  std::mutex failure_mutex_;
  std::exception_ptr failure_;
  std::atomic<uint64_t> failed_block_ = UINT64_MAX;
  std::atomic<uint32_t> changes_ = 0;
};

/// A place that blocks pass one at a time, in order. If one block of a pass comes to it, all before it must.
struct Turnstile {
  std::atomic<uint64_t> next_block = 0;
};

/// Waits for the block's turn. The turn ends with the block's last batch.
class Turn {
 public:
  Turn(Turnstile& turnstile, Worker& worker, bool last);
  Turn(const Turn&) = delete;
  ~Turn();

 private:
  Turnstile& turnstile_;
  Worker& worker_;
  bool last_;
  int exceptions_ = std::uncaught_exceptions();
};

/// Numbers rows from 0, in their order.
class RowCounter {
 public:
  /// Gives the number of the first.
  uint64_t take(size_t rows, Worker& worker, bool last) {
    const Turn turn(turnstile_, worker, last);
    return std::exchange(count_, count_ + rows);
  }

 private:
  Turnstile turnstile_;
  uint64_t count_ = 0;
};

}  // namespace tenon::engine
