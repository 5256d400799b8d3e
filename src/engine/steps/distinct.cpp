#include "engine/eval/row_steps.h"
#include "engine/steps/holding_steps.h"
#include "engine/steps/overflow.h"
#include "engine/store/key_table.h"

namespace tenon::engine {
namespace {

/// Hands on each new key's row at once. When its room is full it learns no more keys, and lets their rows overflow.
class DistinctStep final : public Link {
 public:
  DistinctStep(const plan::Distinct& distinct, const StepSetting& setting, const Room& room, Operator& next)
      : Link(next),
        distinct_(distinct),
        setting_(setting),
        room_(room),
        expressions_(key_expressions(distinct.keys)),
        input_(setting.before, setting.slot_count, setting.origin_and_sequence()),
        output_(setting.after, setting.slot_count, setting.origin),
        overflow_(std::in_place, room, input_, output_, next) {
    room_.enter();
  }

  void push(Batch& batch, Worker& worker, bool last) override {
    Arena& arena = batch.arena();
    const std::span<const Column*> columns = evaluate_or_drop(expressions_, batch, setting_.context);
    const HashKeys keys = hash_keys(arena, columns, batch.size(), NullParts::AreValues);
    uint32_t* numbers = arena.allocate<uint32_t>(keys.size);
    RowNumbers firsts;
    bool overflows = false;
    {
      const Turn turn(turnstile_, worker, last);
      const size_t known = table_->size();
      overflows = full_ |= known > 0 && room_.can_split() && table_->bytes_with(keys.size) > room_.bytes() * 3 / 4;
      if (overflows) {
        overflow_->number(batch, worker);
      } else {
        table_->add(keys, numbers);
        firsts = first_rows(arena, {numbers, keys.size}, known);
      }
    }
    overflow_->take(batch, overflows ? table_->contains(arena, keys) : nullptr, keys.hashes, worker, last);
    batch.keep(firsts);
    next_.push(batch, worker, last);
  }

  void finish(Crew& crew) override {
    table_.reset();
    if (full_) {
      overflow_->drain(crew, [&](size_t partition, const Room& room, Operator& results, Crew& alone) {
        DistinctStep solver(distinct_, setting_, room, results);
        overflow_->feed(partition, solver, alone);
      });
    }
    overflow_.reset();
    room_.leave();
    next_.finish(crew);
  }

 private:
  const plan::Distinct& distinct_;
  StepSetting setting_;
  Room room_;
  std::vector<const plan::Expr*> expressions_;
  BatchCodec input_;
  BatchCodec output_;
  std::optional<Overflow> overflow_;
  Turnstile turnstile_;
  std::unique_ptr<KeyTable> table_ = std::make_unique<KeyTable>();
  bool full_ = false;
};

}  // namespace

std::unique_ptr<Operator> make_distinct(const plan::Distinct& distinct, const StepSetting& setting, Operator& next) {
  return std::make_unique<DistinctStep>(distinct, setting, setting.room, next);
}

}  // namespace tenon::engine
