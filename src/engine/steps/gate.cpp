#include "engine/steps/gate.h"

namespace tenon::engine {

Gate::Gate(Conditions conditions, BatchCodec codec, const Room& room, Operator& next)
    : Link(next),
      conditions_(std::move(conditions)),
      codec_(std::move(codec)),
      file_(std::in_place, room),
      spool_(*file_, size_t{256} << 10) {}

void Gate::push(Batch& batch, Worker& worker, bool last) {
  if (is_open()) return next_.push(batch, worker, last);
  const PackedRows rows = codec_.pack(batch);
  const Turn turn(turnstile_, worker, last);
  for (const std::string_view row : rows) spool_.add(row);
  if (!rows.empty()) holds_rows_ = true;
}

void Gate::finish(Crew& crew) {
  if (is_open()) return next_.finish(crew);
  has_all_input_ = true;
}

void Gate::produce(Crew& crew) {
  replay(spool_, codec_, next_, crew);
  file_.reset();
  next_.finish(crew);
}

}  // namespace tenon::engine
