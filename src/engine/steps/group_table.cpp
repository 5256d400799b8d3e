#include "engine/steps/group_table.h"

#include <algorithm>

#include "engine/steps/saved_step.h"

namespace tenon::engine {
namespace {

using Collected = plan::Group::Collected;

std::vector<const Collected*> lists_read(const plan::Group& group, const plan::LiveSlots& after) {
  std::vector<const Collected*> read;
  for (const Collected& collected : group.collected) {
    if (after.contains(collected.after)) read.push_back(&collected);
  }
  return read;
}

std::vector<plan::Needed> key_parts(const plan::Group& group, const Room& room) {
  std::vector<plan::Needed> parts;
  for (const plan::Let& key : group.keys) parts.push_back({key.value.type, Usage::whole()});
  if (room.level() > 0) parts.push_back({Kind::Int, Usage::whole()});
  return parts;
}

std::vector<plan::Needed> item_parts(const std::vector<const Collected*>& lists, const plan::LiveSlots& after) {
  std::vector<plan::Needed> parts;
  for (const Collected* list : lists) parts.push_back({list->item, after.at(list->after).usage});
  return parts;
}

}  // namespace

GroupTable::GroupTable(const plan::Group& group, const StepSetting& setting, const Room& room)
    : group_(group),
      setting_(setting),
      collected_(lists_read(group, setting.after)),
      room_(room.divided(collected_.empty() ? 1 : 2)),
      key_codec_(key_parts(group, room)),
      item_codec_(item_parts(collected_, setting.after)),
      aggregates_(group.aggregates.begin(), group.aggregates.end()),
      lists_(room_) {}

GroupTable::Arrival GroupTable::prepare(Batch& batch, std::span<const Column*> key_columns) const {
  Arrival arrival{batch, key_columns, hash_keys(batch.arena(), key_columns, batch.size(), NullParts::AreValues)};
  for (const Aggregate& aggregate : aggregates_) {
    arrival.values.push_back(aggregate.evaluate(*batch.frame, setting_.context));
  }
  arrival.groups = batch.arena().allocate<uint32_t>(batch.size());
  return arrival;
}

bool GroupTable::has_room_for(size_t keys) const {
  if (table_.size() == 0 || group_.keys.empty() || !room_.can_split()) return true;
  // An array that grows is held twice for a moment, and the partitions will need a quarter of the room.
  size_t bytes = table_.bytes_with(keys) + key_bytes_.capacity() + 2 * bytes_of(key_rows_);
  for (const Aggregate& aggregate : aggregates_) bytes += 2 * aggregate.bytes_held();
  return bytes <= room_.bytes() * 3 / 4;
}

void GroupTable::place(Arrival& arrival) {
  Arena& arena = arrival.batch.arena();
  const size_t rows = arrival.keys.size;
  if (rows == 0) return;
  full_ = full_ || !has_room_for(rows);
  if (full_) {
    table_.find(arrival.keys, arrival.groups);
    arrival.placed = are_rows(arena, {arrival.groups, rows});
  } else {
    const size_t known = table_.size();
    table_.add(arrival.keys, arrival.groups);
    if (table_.size() > known) remember_keys(arrival, known);
  }
  for (size_t i = 0; i < aggregates_.size(); ++i) {
    aggregates_[i].add(arrival.values[i], arrival.groups, table_.size(), full_, arena);
  }
  arrival.first_number = std::exchange(rows_seen_, rows_seen_ + rows);
}

void GroupTable::remember_keys(const Arrival& arrival, size_t known) {
  Arena& arena = arrival.batch.arena();
  const RowNumbers firsts = first_rows(arena, {arrival.groups, arrival.keys.size}, known);
  std::vector<const Column*> columns(arrival.key_columns.begin(), arrival.key_columns.end());
  if (room_.level() > 0) columns.push_back(&arrival.batch.frame->tag()->field(tag_field::sequence));
  for (const Column*& column : columns) column = &gather(arena, *column, firsts);
  for (const std::string_view row : key_codec_.pack(arena, columns, firsts.size())) {
    key_rows_.push_back(key_bytes_.keep(copy_padded(key_bytes_.reserve(row.size()), row)).data());
  }
}

void GroupTable::collect(const Arrival& arrival, Worker& worker) {
  if (collected_.empty()) return;
  Arena& arena = arrival.batch.arena();
  const size_t size = arrival.keys.size;
  const RowNumbers rows = arrival.placed ? rows_where(arena, arrival.placed, size) : all_rows(arena, size);
  const Frame& frame = arrival.placed ? arrival.batch.frame->select(rows) : *arrival.batch.frame;
  std::vector<const Column*> columns;
  for (const Collected* list : collected_) columns.push_back(frame.find(list->before));
  uint64_t* groups = arena.allocate<uint64_t>(rows.size());
  std::ranges::transform(rows, groups, [&](uint32_t row) { return arrival.groups[row]; });
  lists_.add(worker, groups, arrival.first_number, item_codec_.pack(arena, columns, rows.size()));
}

Frame& GroupTable::frame_of(size_t first, size_t count, Arena& arena) const {
  Frame& frame = Frame::make(arena, count, setting_.slot_count);
  if (!group_.keys.empty()) {
    const std::span rows(arena.allocate<const char*>(count), count);
    std::copy_n(&key_rows_[first], count, rows.begin());
    const std::span<const Column*> columns = key_codec_.unpack(arena, rows);
    for (size_t i = 0; i < group_.keys.size(); ++i) frame.bind(group_.keys[i].slot, columns[i]);
    if (room_.level() > 0) frame.set_tag(&with_sequence(arena, nullptr, *columns.back()));
  }
  for (const Aggregate& aggregate : aggregates_) aggregate.bind_results(first, frame);
  return frame;
}

void GroupTable::bind_lists(Frame& groups, std::span<const SortEntry> entries) const {
  Arena& arena = groups.arena();
  Range* ranges = arena.zeros<Range>(groups.size());
  for (const SortEntry& entry : entries) ++ranges[entry.high - entries[0].high].size;
  uint32_t begin = 0;
  for (Range& range : std::span(ranges, groups.size())) range.begin = std::exchange(begin, begin + range.size);
  const std::span<const Column*> items = item_codec_.unpack(arena, rows_of(entries, arena));
  for (size_t i = 0; i < items.size(); ++i) {
    groups.bind(collected_[i]->after, &make_list(arena, groups.size(), ranges, *items[i]));
  }
}

std::string GroupTable::signature() const {
  std::string text = key_codec_.signature() + item_codec_.signature();
  for (const plan::Let& key : group_.keys) text += signature_of(key.value.at);
  for (const Collected* list : collected_) text += list->name + ';';
  for (const plan::Group::Aggregate& aggregate : group_.aggregates) {
    text += signature_of(aggregate.at) + aggregate.value.type.to_string();
  }
  return text;
}

void GroupTable::save(SavedWriter& saved) {
  Arena arena;
  std::vector<const char*> ends(key_rows_.begin(), key_rows_.end());
  key_codec_.unpack(arena, ends);
  saved.number(std::ssize(ends));
  for (size_t group = 0; group < ends.size(); ++group) saved.text({key_rows_[group], ends[group]});
  for (const Aggregate& aggregate : aggregates_) aggregate.save(saved);
  saved.number(static_cast<int64_t>(rows_seen_));
  lists_.for_each([&](const SortEntry& entry) {
    saved.number(static_cast<int64_t>(entry.high));
    saved.number(static_cast<int64_t>(entry.low));
    saved.text(load_sized(entry.payload));
  });
}

void GroupTable::load(SavedReader& saved, Worker& worker) {
  Arena arena;
  key_rows_.resize(saved.size());
  for (const char*& row : key_rows_) row = load_row(saved, key_bytes_);
  std::vector<const char*> rows(key_rows_.begin(), key_rows_.end());
  table_.add(hash_keys(arena, key_codec_.unpack(arena, rows), rows.size(), NullParts::AreValues),
             arena.allocate<uint32_t>(rows.size()));
  for (Aggregate& aggregate : aggregates_) aggregate.load(saved);
  rows_seen_ = saved.size();
  for (size_t row = 0; !collected_.empty() && row < rows_seen_; ++row) {
    arena.reset();
    const uint64_t group = saved.size();
    const uint64_t number = saved.size();
    const std::string_view item = arena.copy(saved.text());
    lists_.add(worker, &group, number, {&item, 1});
  }
}

void GroupTable::emit(Crew& crew, Operator& next) {
  const auto wants_more = [&] { return next.wants_more(); };
  const auto hand_on = [&](size_t first, size_t count, std::span<const SortEntry> entries, Worker& worker) {
    Batch batch{&frame_of(first, count, worker.arena)};
    if (!collected_.empty()) bind_lists(*batch.frame, entries);
    next.push(batch, worker, true);
  };
  if (table_.size() > 0 && !collected_.empty()) {
    return lists_.drain(crew, Together::SameHighWord, wants_more,
                        [&](std::span<const SortEntry> entries, Worker& worker) {
                          hand_on(entries[0].high, entries.back().high - entries[0].high + 1, entries, worker);
                        });
  }
  const bool gives_empty_group = table_.size() == 0 && group_.keys.empty();
  for (size_t i = 0; gives_empty_group && i < aggregates_.size(); ++i) {
    const Column& nothing = make_nulls(key_bytes_, 0, group_.aggregates[i].value.type);
    aggregates_[i].add({&nothing}, nullptr, 1, false, key_bytes_);
  }
  constexpr size_t block_rows = 2048;
  crew.run_ranges(table_.size() + gives_empty_group, block_rows, wants_more,
                  [&](size_t first, size_t count, Worker& worker) { hand_on(first, count, {}, worker); });
}

}  // namespace tenon::engine
