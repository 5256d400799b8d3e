#include "engine/work/crew.h"

#include <chrono>

#include "base/fault.h"
#include "engine/codes.h"

namespace tenon::engine {
namespace {

/// Unwinds a worker whose block no longer matters.
struct Abandoned {};

}  // namespace

Crew::Crew(size_t threads, const std::atomic<bool>* interrupted) : interrupted_(interrupted) {
  for (size_t index = 0; index < threads; ++index) workers_.emplace_back(*this, index);
  threads_.reserve(threads);
}

Crew::Crew(const Worker& worker) : interrupted_(worker.crew.interrupted_) {
  workers_.emplace_back(*this, worker.index);
}

void Crew::run(const std::function<bool(Worker&)>& fetch, const std::function<void(Worker&)>& work) {
  first_block_ = next_block_;
  ended_ = false;
  failed_block_ = UINT64_MAX;
  serve(workers_[0], fetch, work);
  // The pass has ended, so no further thread is started.
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Crew::run_ranges(size_t count, size_t step, const std::function<bool()>& wants_more,
                      const std::function<void(size_t, size_t, Worker&)>& work) {
  const auto begin_of = [&](const Worker& worker) { return (worker.block - first_block_) * step; };
  run([&](Worker& worker) { return begin_of(worker) < count && wants_more(); },
      [&](Worker& worker) { work(begin_of(worker), std::min(step, count - begin_of(worker)), worker); });
}

void Crew::serve(Worker& worker, const std::function<bool(Worker&)>& fetch, const std::function<void(Worker&)>& work) {
  try {
    for (;;) {
      {
        const std::lock_guard lock(fetch_mutex_);
        if (ended_) return;
        worker.block = next_block_++;
        worker.arena.reset();
        worker.left_at = std::chrono::steady_clock::now();
        worker.left_with = 0;
        ended_ = true;
        check(worker);
        if (!fetch(worker)) return;
        ended_ = false;
        // A job of one block starts no thread.
        if (worker.block > first_block_ && threads_.size() + 1 < workers_.size()) {
          threads_.emplace_back([&, &helper = workers_[threads_.size() + 1]] { serve(helper, fetch, work); });
        }
      }
      work(worker);
    }
  } catch (...) {
    fail(worker);
    const std::lock_guard lock(fetch_mutex_);
    ended_ = true;
  }
}

void Crew::fail(const Worker& worker) {
  const std::lock_guard lock(failure_mutex_);
  if (worker.block >= failed_block_) return;
  failure_ = std::current_exception();
  failed_block_ = worker.block;
  wake();
}

void Crew::wake() {
  ++changes_;
  changes_.notify_all();
}

void Crew::check(const Worker& worker) const {
  if (failed_block_ < worker.block) throw Abandoned();
  if (interrupted_ && *interrupted_) throw Failure(codes::interrupted, "the run was interrupted");
}

Turn::Turn(Turnstile& turnstile, Worker& worker, bool last) : turnstile_(turnstile), worker_(worker), last_(last) {
  Crew& crew = worker.crew;
  const auto has_come = [&] { return worker.block == crew.first_block_ || turnstile.next_block == worker.block; };
  if (has_come()) return;
  // Most waits are shorter than falling asleep and waking.
  const auto sleep_from = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
  for (;;) {
    const uint32_t seen = crew.changes_;
    if (has_come()) return;
    crew.check(worker);
    std::chrono::steady_clock::now() < sleep_from ? std::this_thread::yield() : crew.changes_.wait(seen);
  }
}

Turn::~Turn() {
  if (!last_ || std::uncaught_exceptions() > exceptions_) return;
  turnstile_.next_block = worker_.block + 1;
  worker_.crew.wake();
}

}  // namespace tenon::engine
