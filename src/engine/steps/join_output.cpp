#include "engine/steps/join_output.h"

#include <algorithm>

#include "engine/eval/row_steps.h"

namespace tenon::engine {
namespace {

bool is_every_row(RowNumbers rows, size_t size) {
  return rows.size() == size && std::ranges::adjacent_find(rows) == rows.end();
}

}  // namespace

void JoinOutput::yield(Batch& left, Candidates& candidates, uint8_t* matched, Operator& next, Worker& worker,
                       bool last) {
  Joiner joiner(join_, *left.frame, candidates, context_, matched);
  Arena& arena = scratch_[worker];
  auto bad = left.bad.begin();
  for (bool done = false; !done;) {
    arena.reset();
    worker.crew.check(worker);
    Joined joined = joiner.next(arena);
    done = joined.last || !next.wants_more();
    if (joined.misses) tally_.misses += joined.misses;
    Batch batch{is_every_row(joined.left, left.size()) ? &left.frame->view(arena)
                                                       : &left.frame->select(arena, joined.left)};
    for (; bad != left.bad.end() && (joined.last || bad->position < joined.through); ++bad) {
      bad->position = static_cast<uint32_t>(std::ranges::lower_bound(joined.left, bad->position) - joined.left.begin());
      batch.bad.push_back(std::move(*bad));
    }
    bind_joined(join_, joined.right, *batch.frame);
    batch.drop_faulty(std::move(joined.faults));
    next.push(batch, worker, last && done);
  }
}

LateralJoin::LateralJoin(plan::Join join, Context& context, StepTally& tally, size_t threads, Operator& next)
    : Link(next), join_(std::move(join)), context_(context), output_(join_, context, tally, threads) {
  check_dependent_input(join_);
}

void LateralJoin::push(Batch& batch, Worker& worker, bool last) {
  const Column& lists = evaluate_or_drop(join_.input, batch, context_);
  RangeCandidates candidates({lists.ranges(), lists.size}, nullptr, candidates_needed(join_),
                             fetch_items(*lists.items));
  output_.yield(batch, candidates, nullptr, next_, worker, last);
}

}  // namespace tenon::engine
