#include <fmt/format.h>
#include <algorithm>
#include <map>

#include "base/codes.h"
#include "engine/codes.h"
#include "engine/eval/row_steps.h"
#include "engine/steps/group_table.h"
#include "engine/steps/stream_steps.h"

namespace tenon::engine {
namespace {

/// Makes the batches of a pass of its own part of an outer worker's block.
class Relay final : public Link {
 public:
  Relay(Worker& outer, Operator& next) : Link(next), outer_(outer) {}
  void push(Batch& batch, Worker&, bool) override { next_.push(batch, outer_, false); }

 private:
  Worker& outer_;
};

/// Keeps a table of groups for each open window, and yields it when event time passes the window's end and `late`.
class WindowStep final : public StreamStep {
 public:
  WindowStep(const plan::Group& group, const StepSetting& setting, Operator& next)
      : StreamStep(next),
        group_(group),
        window_(*group.window),
        setting_(setting),
        room_(setting.room.unlimited()),
        expressions_(key_expressions(group)) {
    expressions_.push_back(&window_.time);
  }

  void push(Batch& batch, Worker& worker, bool last) override {
    const std::span<const Column*> columns = evaluate_or_drop(expressions_, batch, setting_.context);
    const std::span<const Column*> keys = columns.first(group_.keys.size());
    Windows closed;
    {
      const Turn turn(turnstile_, worker, last);
      batch.drop_faulty(advance_time(*columns.back(), *keys[window_.key]), keys);
      add_rows(batch, keys, worker);
      while (!open_.empty() && is_closed(open_.begin()->first)) closed.insert(open_.extract(open_.begin()));
    }
    pass_bad_records(batch, worker, last && closed.empty());
    if (closed.empty()) return;
    Crew alone(worker);
    Relay relay(worker, next_);
    for (auto& [start, table] : closed) table.emit(alone, relay);
    pass_bad_records(batch, worker, last);
  }

  void finish(Crew& crew) override {
    for (auto& [start, table] : std::exchange(open_, {})) table.emit(crew, next_);
    next_.finish(crew);
  }

  std::string signature() const override { return GroupTable(group_, setting_, room_).signature(); }

  size_t waiting() const override {
    size_t groups = 0;
    for (const auto& [start, table] : open_) groups += table.size();
    return groups;
  }

  void save(SavedWriter& saved) override {
    if (open_.empty()) return;
    saved.number(time_);
    for (auto& [start, table] : open_) {
      saved.number(start);
      table.save(saved);
    }
  }

  void load(SavedReader& saved, Worker& worker) override {
    time_ = saved.number();
    while (!saved.at_end()) table_for(saved.number()).load(saved, worker);
  }

 private:
  using Windows = std::map<int64_t, GroupTable>;

  bool is_closed(int64_t start) const { return time_ > start + window_.lifetime; }
  GroupTable& table_for(int64_t start) { return open_.try_emplace(start, group_, setting_, room_).first->second; }

  /// Gives the rows that have no window to go to.
  Faults advance_time(const Column& times, const Column& starts) {
    Faults faults;
    for (uint32_t row = 0; row < times.size; ++row) {
      if (times.is_null(row)) {
        faults.push_back(
            {row, codes::missing_value, "the time of a window is null", {}, describe_place(window_.time.at)});
      } else if (is_closed(starts.ints()[row])) {
        const std::string message =
            fmt::format("the row is {:g} s behind the latest, and its window has closed; `late:` keeps windows open",
                        static_cast<double>(time_ - times.ints()[row]) / 1e6);
        faults.push_back({row, codes::too_late, message, {}, describe_place(window_.time.at)});
      } else {
        time_ = std::max(time_, times.ints()[row]);
      }
    }
    return faults;
  }

  void add_rows(Batch& batch, std::span<const Column*> keys, Worker& worker) {
    Arena& arena = batch.arena();
    const int64_t* starts = keys[window_.key]->ints();
    const std::span<uint32_t> rows = all_rows(arena, batch.size());
    const auto start_of = [&](uint32_t row) { return starts[row]; };
    if (!std::is_sorted(starts, starts + rows.size())) std::ranges::stable_sort(rows, {}, start_of);
    for (auto begin = rows.begin(), end = begin; begin != rows.end(); begin = end) {
      end = std::ranges::upper_bound(begin, rows.end(), starts[*begin], {}, start_of);
      Batch part{&batch.frame->select({begin, end})};
      std::vector<const Column*> own_keys;
      for (const Column* key : keys) own_keys.push_back(&gather(arena, *key, {begin, end}));
      GroupTable& table = table_for(starts[*begin]);
      GroupTable::Arrival arrival = table.prepare(part, own_keys);
      table.place(arrival);
      table.collect(arrival, worker);
    }
  }

  const plan::Group& group_;
  const plan::Group::Window& window_;
  StepSetting setting_;
  Room room_;
  /// The keys, and then the time.
  std::vector<const plan::Expr*> expressions_;
  Turnstile turnstile_;
  Windows open_;
  int64_t time_ = INT64_MIN;
};

}  // namespace

std::unique_ptr<StreamStep> make_window(const plan::Group& group, const StepSetting& setting, Operator& next) {
  return std::make_unique<WindowStep>(group, setting, next);
}

}  // namespace tenon::engine
