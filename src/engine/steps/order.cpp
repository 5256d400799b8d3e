#include "engine/eval/row_steps.h"
#include "engine/steps/batch_codec.h"
#include "engine/steps/holding_steps.h"
#include "engine/store/sorter.h"
#include "values/sort_key.h"

namespace tenon::engine {
namespace {

class OrderStep final : public Link {
 public:
  OrderStep(const plan::Order& order, const StepSetting& setting, Operator& next)
      : Link(next),
        order_(order),
        setting_(setting),
        expressions_(key_expressions(order)),
        codec_(setting.after, setting.slot_count),
        sorter_(setting.room, order.top) {
    setting_.room.enter();
  }

  void push(Batch& batch, Worker& worker, bool last) override {
    const std::span<const Column*> columns = evaluate_or_drop(expressions_, batch, setting_.context);
    pass_bad_records(batch, worker, last);
    const uint64_t first_number = counter_.take(batch.size(), worker, last);
    std::vector<KeyPart> parts;
    for (size_t i = 0; i < columns.size(); ++i) parts.push_back({columns[i], order_.keys[i].descending});
    const std::string_view* keys = sort_keys(batch.arena(), parts, batch.size());
    if (const std::string_view bound = sorter_.last_key_needed(worker); !bound.empty()) {
      uint8_t* needed = batch.arena().allocate<uint8_t>(batch.size());
      for (size_t row = 0; row < batch.size(); ++row) needed[row] = keys[row] < bound;
      const RowNumbers rows = rows_where(batch.arena(), needed, batch.size());
      keys = gather(batch.arena(), make_column(batch.arena(), batch.size(), keys), rows).texts();
      batch.keep(rows);
    }
    sorter_.add(worker, keys, first_number, codec_.pack(batch));
  }

  void finish(Crew& crew) override {
    sorter_.drain(crew, Together::Nothing, next_wants_more(), [&](std::span<const SortEntry> entries, Worker& worker) {
      Batch batch = codec_.unpack(worker.arena, rows_of(entries, worker.arena));
      next_.push(batch, worker, true);
    });
    setting_.room.leave();
    next_.finish(crew);
  }

 private:
  const plan::Order& order_;
  StepSetting setting_;
  std::vector<const plan::Expr*> expressions_;
  BatchCodec codec_;
  RowCounter counter_;
  Sorter sorter_;
};

}  // namespace

std::unique_ptr<Operator> make_order(const plan::Order& order, const StepSetting& setting, Operator& next) {
  return std::make_unique<OrderStep>(order, setting, next);
}

}  // namespace tenon::engine
