#include <algorithm>
#include <numeric>

#include "engine/eval/joiner.h"
#include "engine/eval/nested_rows.h"
#include "engine/eval/row_steps.h"
#include "engine/store/hash_index.h"
#include "plan/walk.h"

namespace tenon::engine {

/// The right side of a join in a nested query, by key.
struct ListIndex {
  HashIndex rows;
  /// Of the keys, by item.
  Faults faults;
};

namespace {

/// With `owners`, an item matches only the rows of its own owner.
std::shared_ptr<const ListIndex> index_items(const plan::Join& join, const Column& items, const Column* owners,
                                             NestedRows& rows) {
  Arena arena;
  Frame& frame = Frame::make(arena, items.size, rows.outer.slot_count());
  bind_item(join.item, as_right_rows(arena, items), frame);
  auto index = std::make_shared<ListIndex>();
  const std::span<const Column*> keys = evaluate_each(join.right_keys, frame, rows.context, index->faults);
  keep_first_per_row(index->faults);
  std::vector<const Column*> parts(keys.begin(), keys.end());
  if (owners) parts.push_back(owners);
  index->rows.add(hash_keys(arena, parts, items.size, NullParts::VoidTheKey));
  index->rows.seal();
  return index;
}

class NestedJoin {
 public:
  NestedJoin(const plan::Join& join, NestedRows& rows)
      : join_(join), rows_(rows), batch_(rows.batch), arena_(batch_.arena()) {}

  void run() {
    const auto is_own = [&](plan::Slot slot) { return std::ranges::count(rows_.own_slots, slot) > 0; };
    if (std::ranges::any_of(plan::free_slots(join_.input), is_own)) {
      check_dependent_input(join_);
      const Column& lists = evaluate_or_drop(join_.input, batch_, rows_.context);
      return match(lists.ranges(), nullptr, *lists.items, nullptr);
    }
    if (join_.input.kind == plan::ExprKind::Global && !keeps_unmatched_right(join_)) return join_global();
    join_outer_lists();
  }

 private:
  /// All owners share one list, so it is indexed once for the run.
  void join_global() {
    const Column& list = *rows_.context.globals[join_.input.index];
    std::unique_lock lock(rows_.context.index_mutex);
    std::shared_ptr<const ListIndex>& index = rows_.context.indexes[&join_];
    if (!index) index = index_items(join_, *list.items, nullptr, rows_);
    lock.unlock();
    if (!index->faults.empty()) {
      Faults faults(batch_.size(), index->faults.front());
      for (uint32_t row = 0; row < faults.size(); ++row) faults[row].row = row;
      batch_.drop_faulty(std::move(faults));
    }
    match(find(*index, false), index->rows.order(), *list.items, nullptr);
  }

  void join_outer_lists() {
    const Column& lists = evaluate(join_.input, rows_.outer, rows_.context, rows_.outer_faults);
    rows_.make_room_for(std::transform_reduce(lists.ranges(), lists.ranges() + lists.size, size_t{0}, std::plus(),
                                              std::mem_fn(&Range::size)));
    const FlatItems flat = flatten_items(arena_, lists);
    const size_t count = flat.items->size;
    int64_t* owners = arena_.allocate<int64_t>(count);
    std::copy_n(flat.owners, count, owners);
    const std::shared_ptr<const ListIndex> index =
        index_items(join_, *flat.items, &make_column(arena_, count, owners), rows_);
    for (Fault fault : index->faults) {
      fault.row = flat.owners[fault.row];
      rows_.outer_faults.push_back(std::move(fault));
    }
    uint8_t* matched = keeps_unmatched_right(join_) ? arena_.zeros<uint8_t>(count) : nullptr;
    match(find(*index, true), index->rows.order(), *flat.items, matched);
    if (matched) add_unmatched(flat, matched);
  }

  const Range* find(const ListIndex& index, bool by_owner) {
    const std::span<const Column*> keys = evaluate_or_drop(key_expressions(join_.left_keys), batch_, rows_.context);
    std::vector<const Column*> parts(keys.begin(), keys.end());
    if (by_owner) parts.push_back(batch_.frame->tag());
    return index.rows.find(arena_, hash_keys(arena_, parts, batch_.size(), NullParts::VoidTheKey));
  }

  void match(const Range* ranges, const uint32_t* order, const Column& items, uint8_t* matched) {
    RangeCandidates candidates({ranges, batch_.size()}, order, candidates_needed(join_), fetch_items(items));
    Joiner joiner(join_, *batch_.frame, candidates, rows_.context, matched);
    std::vector<uint32_t> left;
    std::vector<const Column*> right;
    Faults faults;
    Arena scratch;
    for (bool first = true, last = false; !last; first = false, scratch.reset()) {
      // Where there are many pairs, only those that match are kept.
      Joined joined = joiner.next(first ? arena_ : scratch);
      last = joined.last;
      for (Fault& fault : joined.faults)
        faults.emplace_back(std::move(fault)).row += static_cast<uint32_t>(left.size());
      left.insert(left.end(), joined.left.begin(), joined.left.end());
      rows_.make_room_for(left.size());
      if (joined.right) right.push_back(first ? joined.right : &deep_copy(arena_, *joined.right));
    }
    uint32_t* kept = arena_.allocate<uint32_t>(left.size());
    std::ranges::copy(left, kept);
    batch_.keep({kept, left.size()});
    if (!right.empty()) bind_joined(join_, right_ = &concatenate(arena_, right), *batch_.frame);
    batch_.drop_faulty(std::move(faults), std::span(&right_, right_ ? 1 : 0));
  }

  /// Each owner's unmatched right rows follow its other rows.
  void add_unmatched(const FlatItems& flat, const uint8_t* matched) {
    const Frame& pairs = *batch_.frame;
    const int64_t* pair_owners = rows_.owners();
    const size_t most = pairs.size() + flat.items->size;
    uint32_t* owners = arena_.allocate<uint32_t>(most);
    uint32_t* left = arena_.allocate<uint32_t>(most);
    uint32_t* right = arena_.allocate<uint32_t>(most);
    size_t size = 0;
    const auto add = [&](uint32_t owner, uint32_t left_row, size_t right_row) {
      owners[size] = owner;
      left[size] = left_row;
      right[size++] = static_cast<uint32_t>(right_row);
    };
    for (uint32_t owner = 0, pair = 0; owner < rows_.outer.size(); ++owner) {
      for (; pair < pairs.size() && pair_owners[pair] == owner; ++pair) add(owner, pair, pair);
      for (uint32_t item = flat.ranges[owner].begin; item < flat.ranges[owner].end(); ++item) {
        if (!matched[item]) add(owner, no_row, pairs.size() + item);
      }
    }
    rows_.restart({owners, size});
    for (const plan::Slot slot : rows_.own_slots) {
      if (const Column* column = pairs.find(slot))
        batch_.frame->bind(slot, &gather_or_null(arena_, *column, {left, size}));
    }
    const Column* parts[] = {right_, &as_right_rows(arena_, *flat.items)};
    bind_joined(join_, &gather(arena_, concatenate(arena_, parts), {right, size}), *batch_.frame);
  }

  const plan::Join& join_;
  NestedRows& rows_;
  Batch& batch_;
  Arena& arena_;
  const Column* right_ = nullptr;
};

}  // namespace

void run_nested_join(const plan::Join& join, NestedRows& rows) { NestedJoin(join, rows).run(); }

}  // namespace tenon::engine
