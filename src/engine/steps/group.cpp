#include "engine/eval/row_steps.h"
#include "engine/steps/group_table.h"
#include "engine/steps/holding_steps.h"
#include "engine/steps/overflow.h"

namespace tenon::engine {
namespace {

/// The keys that come after the table is full overflow. All of them first appear after those in the table.
class GroupStep final : public Link {
 public:
  GroupStep(const plan::Group& group, const StepSetting& setting, const Room& room, Operator& next)
      : Link(next),
        group_(group),
        setting_(setting),
        room_(room),
        expressions_(key_expressions(group)),
        input_(setting.before, setting.slot_count, tag_usage({tag_field::sequence})),
        output_(setting.after, setting.slot_count),
        table_(std::in_place, group, setting_, room),
        overflow_(std::in_place, room, input_, output_, next) {
    room_.enter();
  }

  void push(Batch& batch, Worker& worker, bool last) override {
    const std::span<const Column*> keys = evaluate_or_drop(expressions_, batch, setting_.context);
    GroupTable::Arrival arrival = table_->prepare(batch, keys);
    pass_bad_records(batch, worker, last);
    {
      const Turn turn(turnstile_, worker, last);
      table_->place(arrival);
      if (arrival.placed) overflow_->number(batch, worker);
    }
    overflow_->take(batch, arrival.placed, arrival.keys.hashes, worker, last);
    table_->collect(arrival, worker);
  }

  void finish(Crew& crew) override {
    const bool overflows = table_->is_full();
    table_->emit(crew, next_);
    table_.reset();
    if (overflows) {
      overflow_->drain(crew, [&](size_t partition, const Room& room, Operator& results, Crew& alone) {
        if (!overflow_->has_rows(partition)) return;
        GroupStep solver(group_, setting_, room, results);
        overflow_->feed(partition, solver, alone);
      });
    }
    overflow_.reset();
    room_.leave();
    next_.finish(crew);
  }

 private:
  const plan::Group& group_;
  StepSetting setting_;
  Room room_;
  std::vector<const plan::Expr*> expressions_;
  BatchCodec input_;
  BatchCodec output_;
  std::optional<GroupTable> table_;
  std::optional<Overflow> overflow_;
  Turnstile turnstile_;
};

}  // namespace

std::unique_ptr<Operator> make_group(const plan::Group& group, const StepSetting& setting, Operator& next) {
  return std::make_unique<GroupStep>(group, setting, setting.room, next);
}

}  // namespace tenon::engine
