#include "engine/eval/nested_query.h"

#include <algorithm>

#include "engine/eval/nested_rows.h"
#include "engine/eval/row_steps.h"
#include "engine/eval/running.h"
#include "engine/store/hash_index.h"
#include "plan/program.h"
#include "plan/walk.h"
#include "values/sort_key.h"

namespace tenon::engine {
namespace {

void run_step(const plan::From& from, NestedRows& rows) {
  Batch& batch = rows.batch;
  const Column& lists = evaluate_or_drop(from.input, batch, rows.context);
  size_t count = 0;
  for (const Range range : std::span(lists.ranges(), lists.size)) count += range.size;
  rows.make_room_for(count);
  const FlatItems flat = flatten_items(batch.arena(), lists);
  batch.keep({flat.owners, count});
  batch.frame->bind(from.item.slot, flat.items);
  if (from.item.origin != plan::no_slot)
    batch.frame->bind(from.item.origin, &make_nulls(batch.arena(), count, plan::origin_type()));
}

void run_step(const plan::Join& join, NestedRows& rows) { run_nested_join(join, rows); }

void run_step(const plan::Running& running, NestedRows& rows) {
  run_running(running, rows.batch, rows.context, rows.owners());
}

void run_step(const plan::Limit& limit, NestedRows& rows) {
  Batch& batch = rows.batch;
  const Column& counts = evaluate(limit.count, rows.outer, rows.context, rows.outer_faults);
  uint64_t* room = batch.arena().allocate<uint64_t>(counts.size);
  for (uint32_t owner = 0; owner < counts.size; ++owner)
    room[owner] = read_limit(limit, counts, owner, rows.outer_faults);

  uint8_t* stays = batch.arena().allocate<uint8_t>(batch.size());
  const int64_t* owners = rows.owners();
  size_t row = 0;
  const auto count_rows_before = [&](size_t end) {
    for (; row < end; ++row) room[owners[row]] -= stays[row] = room[owners[row]] > 0;
  };
  for (BadRecord& record : std::exchange(batch.bad, {})) {
    count_rows_before(record.position);
    if (room[record.tag->ints()[record.fault.row]] > 0) batch.bad.push_back(std::move(record));
  }
  count_rows_before(batch.size());
  batch.keep_where(stays, {});
}

void run_step(const plan::Order& order, NestedRows& rows) {
  Batch& batch = rows.batch;
  const std::span<const Column*> columns = evaluate_or_drop(key_expressions(order), batch, rows.context);
  rows.settle_bad_records();
  std::vector<KeyPart> parts;
  for (size_t i = 0; i < columns.size(); ++i) parts.push_back({columns[i], order.keys[i].descending});
  const std::string_view* keys = sort_keys(batch.arena(), parts, batch.size());
  const std::span<uint32_t> sorted = all_rows(batch.arena(), batch.size());
  const int64_t* owners = rows.owners();
  for (auto begin = sorted.begin(); begin != sorted.end();) {
    const auto end = std::find_if(begin, sorted.end(), [&](uint32_t row) { return owners[row] != owners[*begin]; });
    std::sort(begin, end, [&](uint32_t a, uint32_t b) {
      const int comparison = keys[a].compare(keys[b]);
      return comparison ? comparison < 0 : a < b;
    });
    begin = end;
  }
  batch.frame = &batch.frame->select(sorted);
}

/// Each row's key as a number, and the first row of each. Rows of different owners never share a key.
struct NumberedKeys {
  RowNumbers numbers;
  RowNumbers firsts;
};

NumberedKeys number_keys(std::span<const Column*> columns, NestedRows& rows) {
  Arena& arena = rows.batch.arena();
  const size_t size = rows.batch.size();
  std::vector<const Column*> parts(columns.begin(), columns.end());
  parts.push_back(rows.batch.frame->tag());
  uint32_t* numbers = arena.allocate<uint32_t>(size);
  KeyTable table;
  table.add(hash_keys(arena, parts, size, NullParts::AreValues), numbers);
  return {{numbers, size}, first_rows(arena, {numbers, size}, 0)};
}

void run_step(const plan::Distinct& distinct, NestedRows& rows) {
  rows.batch.keep(number_keys(evaluate_or_drop(key_expressions(distinct.keys), rows.batch, rows.context), rows).firsts);
}

void run_step(const plan::Group& group, NestedRows& rows) {
  Arena& arena = rows.batch.arena();
  const std::span<const Column*> keys = evaluate_or_drop(key_expressions(group), rows.batch, rows.context);
  const Frame& members = *rows.batch.frame;
  const int64_t* owners = rows.owners();
  NumberedKeys numbered;
  if (keys.empty()) {
    uint32_t* numbers = arena.allocate<uint32_t>(members.size());
    std::copy_n(owners, members.size(), numbers);
    numbered.numbers = {numbers, members.size()};
    rows.restart(all_rows(arena, rows.outer.size()));
  } else {
    numbered = number_keys(keys, rows);
    uint32_t* group_owners = arena.allocate<uint32_t>(numbered.firsts.size());
    std::ranges::transform(numbered.firsts, group_owners, [&](uint32_t row) { return owners[row]; });
    rows.restart({group_owners, numbered.firsts.size()});
  }

  Frame& groups = *rows.batch.frame;
  uint32_t* starts = arena.allocate<uint32_t>(groups.size() + 1);
  uint32_t* order = arena.allocate<uint32_t>(members.size());
  group_rows(numbered.numbers, groups.size(), starts, order);
  Range* ranges = arena.allocate<Range>(groups.size());
  for (size_t i = 0; i < groups.size(); ++i) ranges[i] = {starts[i], starts[i + 1] - starts[i]};
  for (size_t i = 0; i < keys.size(); ++i) groups.bind(group.keys[i].slot, &gather(arena, *keys[i], numbered.firsts));
  for (const plan::Group::Collected& collected : group.collected) {
    const Column* values = members.size() ? members.find(collected.before) : &make_nulls(arena, 0, collected.item);
    if (values)
      groups.bind(collected.after,
                  &make_list(arena, groups.size(), ranges, gather(arena, *values, {order, members.size()})));
  }
}

/// `pause` means nothing inside an expression, and `run_row_step` runs the others.
void run_step(const auto&, NestedRows&) {}

const Column& run_whole(const plan::Expr& query, Frame& frame, Context& context, Faults& faults) {
  NestedRows rows(frame, context, faults);
  for (const plan::Step& step : query.steps) {
    if (!run_row_step(step, rows.batch, context))
      std::visit([&](const auto& action) { run_step(action, rows); }, step.action);
    if (&step != &query.steps.back()) std::ranges::copy(plan::bound_slots(step), std::back_inserter(rows.own_slots));
  }
  const Column& items = evaluate_or_drop(query.operands[0], rows.batch, context);
  rows.settle_bad_records();
  Range* ranges = frame.arena().zeros<Range>(frame.size());
  for (const int64_t owner : std::span(rows.owners(), items.size)) ++ranges[owner].size;
  uint32_t begin = 0;
  for (Range& range : std::span(ranges, frame.size())) range.begin = std::exchange(begin, begin + range.size);
  return make_list(frame.arena(), frame.size(), ranges, items);
}

const Column& run_in_pieces(const plan::Expr& query, Frame& frame, size_t pieces, Context& context, Faults& faults) {
  const RowNumbers rows = all_rows(frame.arena(), frame.size());
  const size_t step = std::max<size_t>(1, rows.size() / pieces);
  std::vector<const Column*> results;
  Arena scratch;
  for (size_t begin = 0; begin < rows.size(); begin += step, scratch.reset()) {
    const size_t known = faults.size();
    Frame& piece = frame.select(scratch, rows.subspan(begin, std::min(step, rows.size() - begin)));
    results.push_back(&deep_copy(frame.arena(), evaluate_query(query, piece, context, faults)));
    for (Fault& fault : std::span(faults).subspan(known)) fault.row += static_cast<uint32_t>(begin);
  }
  return concatenate(frame.arena(), results);
}

}  // namespace

const Column& evaluate_query(const plan::Expr& query, Frame& frame, Context& context, Faults& faults) {
  const size_t known = faults.size();
  try {
    return run_whole(query, frame, context, faults);
  } catch (const TooManyRows& rows) {
    faults.resize(known);
    return run_in_pieces(query, frame, rows.pieces_needed, context, faults);
  }
}

}  // namespace tenon::engine
