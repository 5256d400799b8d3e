#include "engine/steps/ordered_steps.h"

#include <chrono>

#include "engine/eval/row_steps.h"

namespace tenon::engine {
namespace {

Type type_of(const plan::Running::Entry& entry) { return entry.value ? entry.value->type : Kind::Int; }
RowCodec codec_of(const plan::Running::Entry& entry) { return RowCodec({{type_of(entry), Usage::whole()}}); }

}  // namespace

uint64_t LimitStep::count(Arena& arena) const {
  Faults faults;
  Frame& frame = Frame::make(arena, 1, slot_count_);
  const uint64_t count = read_limit(limit_, evaluate(limit_.count, frame, context_, faults), 0, faults);
  if (!faults.empty()) throw failure_of(faults.front(), tally_.trace);
  return count;
}

void LimitStep::push(Batch& batch, Worker& worker, bool last) {
  uint64_t room = 0;
  {
    const Turn turn(turnstile_, worker, last);
    if (!count_) count_ = count(batch.arena());
    room = *count_ - std::min(*count_, taken_);
    taken_ += std::min<uint64_t>(room, batch.size());
    met_ = taken_ >= *count_;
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

std::string RunningStep::signature() const {
  std::string text;
  for (const plan::Running::Entry& entry : running_.entries)
    text += signature_of(entry.at) + type_of(entry).to_string();
  return text;
}

void RunningStep::save(SavedWriter& saved) {
  Arena arena;
  for (size_t i = 0; i < state_.size(); ++i) {
    const Column* const value[] = {state_[i].empty() ? nullptr : &state_[i].column()};
    saved.text(codec_of(running_.entries[i]).pack(arena, value, 1)[0]);
  }
}

void RunningStep::load(SavedReader& saved, Worker& worker) {
  for (const plan::Running::Entry& entry : running_.entries) {
    const char* row = load_row(saved, worker.arena);
    state_.emplace_back(type_of(entry), *codec_of(entry).unpack(worker.arena, {&row, 1})[0], 0);
  }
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
