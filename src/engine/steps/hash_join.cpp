#include "engine/eval/row_steps.h"
#include "engine/steps/holding_steps.h"
#include "engine/steps/join_output.h"
#include "engine/steps/overflow.h"
#include "engine/steps/right_rows.h"

namespace tenon::engine {
namespace {

/// Left rows stream past the right rows. Those whose key is in a spilled partition follow it there.
class JoinStep final : public HashJoin {
 public:
  JoinStep(const plan::Join& join, const Usage& usage, const StepSetting& setting, const Room& room, Operator& next)
      : HashJoin(next),
        join_(join),
        usage_(usage),
        setting_(setting),
        room_(room),
        expressions_(key_expressions(join.left_keys)),
        input_(setting.before, setting.slot_count, setting.origin_and_sequence()),
        output_(setting.after, setting.slot_count, setting.origin),
        right_(join, usage, setting_, room),
        overflow_(std::in_place, room, input_, output_, next),
        results_(join, setting.context, setting.tally, room.threads()) {
    room_.enter();
  }

  Operator& right_input() override { return right_; }
  const bool& is_built() const override { return right_.is_built(); }

  void push(Batch& batch, Worker& worker, bool last) override {
    Arena& arena = batch.arena();
    const std::span<const Column*> columns = evaluate_or_drop(expressions_, batch, setting_.context);
    const HashKeys keys = hash_keys(arena, columns, batch.size(), NullParts::VoidTheKey);
    const Range* found = right_.find(arena, keys);
    if (right_.has_partitions()) {
      {
        const Turn turn(turnstile_, worker, last);
        overflow_->number(batch, worker);
      }
      const uint8_t* here = right_.are_here(arena, keys);
      overflow_->take(batch, here, keys.hashes, worker, last);
      const RowNumbers rows = rows_where(arena, here, keys.size);
      if (rows.empty()) return;
      found = gather(arena, make_column(arena, keys.size, found), rows).ranges();
      batch.keep(rows);
    }
    results_.yield(batch, *right_.candidates({found, batch.size()}), matched(), destination(), worker, last);
  }

  void finish(Crew& crew) override {
    if (keeps_unmatched_right(join_)) yield_unmatched(crew);
    if (right_.has_partitions()) {
      overflow_->drain(crew, [&](size_t partition, const Room& room, Operator& results, Crew& alone) {
        if (!overflow_->has_rows(partition) && !keeps_unmatched_right(join_)) return;
        JoinStep solver(join_, usage_, setting_, room, results);
        right_.feed(partition, solver.right_, alone);
        overflow_->feed(partition, solver, alone);
      });
    }
    overflow_.reset();
    right_.release();
    room_.leave();
    next_.finish(crew);
  }

 private:
  Operator& destination() { return right_.has_partitions() ? overflow_->results() : next_; }

  uint8_t* matched() {
    if (!keeps_unmatched_right(join_)) return nullptr;
    std::call_once(matched_made_, [&] { matched_.resize(right_.size()); });
    return matched_.data();
  }

  void yield_unmatched(Crew& crew) {
    const uint8_t* is_matched = matched();
    crew.run_ranges(right_.pieces(), 1, next_wants_more(), [&](size_t number, size_t, Worker& worker) {
      Arena& arena = worker.arena;
      const auto [first, rows] = right_.piece(number, arena);
      size_t count = 0;
      for (const uint32_t row : rows_where_not(arena, is_matched + first, rows.size())) rows[count++] = rows[row];
      Batch batch = right_.batch_of(arena, rows.first(count));
      for (const auto& [slot, needed] : setting_.after) {
        if (!batch.frame->find(slot)) batch.frame->bind(slot, &make_nulls(arena, count, needed.type));
      }
      destination().push(batch, worker, true);
    });
  }

  const plan::Join& join_;
  const Usage& usage_;
  StepSetting setting_;
  Room room_;
  std::vector<const plan::Expr*> expressions_;
  BatchCodec input_;
  BatchCodec output_;
  RightRows right_;
  std::optional<Overflow> overflow_;
  JoinOutput results_;
  Turnstile turnstile_;
  std::once_flag matched_made_;
  PageArray<uint8_t> matched_;
};

}  // namespace

std::unique_ptr<HashJoin> make_hash_join(const plan::Join& join, const Usage& right, const StepSetting& setting,
                                         Operator& next) {
  return std::make_unique<JoinStep>(join, right, setting, setting.room, next);
}

}  // namespace tenon::engine
