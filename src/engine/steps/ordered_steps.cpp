#include "engine/steps/ordered_steps.h"

#include <chrono>

#include "engine/eval/row_steps.h"

namespace tenon::engine {

uint64_t LimitStep::count(const Batch& batch) const {
  Faults faults;
  Frame& frame = Frame::make(batch.arena(), 1, batch.frame->slot_count());
  const uint64_t count = read_limit(limit_, evaluate(limit_.count, frame, context_, faults), 0, faults);
  if (!faults.empty()) throw failure_of(faults.front(), tally_.trace);
  return count;
}

void LimitStep::push(Batch& batch, Worker& worker, bool last) {
  uint64_t room = 0;
  {
    const Turn turn(turnstile_, worker, last);
    room = remaining_ ? *remaining_ : count(batch);
    remaining_ = room - std::min<uint64_t>(room, batch.size());
    met_ = remaining_ == 0;
  }
  std::erase_if(batch.bad, [&](const BadRecord& record) { return record.position >= room; });
  if (batch.size() > room) batch.keep(all_rows(batch.arena(), room));
  next_.push(batch, worker, last);
}

void RunningStep::push(Batch& batch, Worker& worker, bool last) {
  {
    const Turn turn(turnstile_, worker, last);
    run_running(running_, batch, context_, state_);
  }
  next_.push(batch, worker, last);
}

void PauseStep::push(Batch& batch, Worker& worker, bool last) {
  using Clock = std::chrono::steady_clock;
  const Turn turn(turnstile_, worker, last);
  const std::chrono::microseconds pause(batch.size() ? pause_.microseconds : 0);
  next_.push(batch, worker, last);
  for (const Clock::time_point end = Clock::now() + pause; Clock::now() < end; worker.crew.check(worker)) {
    std::this_thread::sleep_until(std::min(end, Clock::now() + std::chrono::milliseconds(50)));
  }
}

}  // namespace tenon::engine
