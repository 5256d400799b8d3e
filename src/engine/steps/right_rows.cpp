#include "engine/steps/right_rows.h"

#include <algorithm>
#include <numeric>

#include "engine/eval/joiner.h"
#include "engine/eval/row_steps.h"
#include "plan/program.h"

namespace tenon::engine {
namespace {

constexpr size_t piece_rows = 2048;

std::vector<size_t> fields_needed(const plan::Join& join) {
  std::vector<size_t> fields{right_field::value};
  if (join.item.origin != plan::no_slot) fields.push_back(right_field::origin);
  if (keeps_unmatched_right(join)) fields.push_back(right_field::sequence);
  return fields;
}

std::vector<plan::Needed> parts_of(const plan::Join& join, const Usage& usage, const std::vector<size_t>& fields) {
  const plan::Needed all[] = {
      {join.input.type.item(), usage}, {plan::origin_type(), Usage::whole()}, {Kind::Int, Usage::whole()}};
  std::vector<plan::Needed> parts;
  for (const size_t field : fields) parts.push_back(all[field]);
  return parts;
}

/// Goes through all the rows that are here for each left row that has their key.
class CrowdCandidates final : public Candidates {
 public:
  CrowdCandidates(const RightRows& right, std::span<const Range> found) : right_(right), found_(found) {}

  Pairs next(Arena& arena) override {
    const size_t row = row_;
    RightRows::Piece piece{};
    if (row_ < found_.size() && found_[row_].size && piece_ < right_.pieces()) piece = right_.piece(piece_++, arena);
    if (piece_ == right_.pieces()) {
      piece_ = 0;
      ++row_;
    }
    while (row_ < found_.size() && !found_[row_].size) ++row_;
    const size_t count = piece.rows.size();
    uint32_t* left = arena.allocate<uint32_t>(count);
    uint32_t* numbers = arena.allocate<uint32_t>(count);
    std::fill_n(left, count, row);
    std::iota(numbers, numbers + count, piece.first);
    return {{left, count}, &right_.unpack(arena, piece.rows), numbers, row_};
  }

  void skip_row() override { piece_ = right_.pieces(); }

 private:
  const RightRows& right_;
  std::span<const Range> found_;
  size_t row_ = 0;
  size_t piece_ = 0;
};

}  // namespace

RightRows::RightRows(const plan::Join& join, const Usage& usage, const StepSetting& setting, const Room& room)
    : join_(join),
      setting_(setting),
      room_(room),
      expressions_(key_expressions(join.right_keys)),
      fields_(fields_needed(join)),
      codec_(parts_of(join, usage, fields_)),
      partitions_(std::in_place, room),
      crowd_file_(room),
      crowd_(crowd_file_, size_t{96} << 10) {}

HashKeys RightRows::keys_of(Batch& batch) const {
  const std::span<const Column*> columns = evaluate_or_drop(expressions_, batch, setting_.context);
  fail_on_bad_record(batch, setting_.tally, setting_.places);
  return hash_keys(batch.arena(), columns, batch.size(), NullParts::VoidTheKey);
}

PackedRows RightRows::pack(const Batch& batch, const Column* sequence) const {
  std::vector<const Column*> columns{batch.frame->find(join_.item.slot)};
  if (join_.item.origin != plan::no_slot) columns.push_back(batch.frame->find(join_.item.origin));
  if (keeps_unmatched_right(join_)) columns.push_back(sequence);
  return codec_.pack(batch.arena(), columns, batch.size());
}

const Column& RightRows::unpack(Arena& arena, std::span<const char*> rows) const {
  Column& right = make_record(arena, rows.size(), right_field::count);
  const std::span<const Column*> columns = codec_.unpack(arena, rows);
  for (size_t i = 0; i < columns.size(); ++i) right.fields[fields_[i]] = columns[i];
  return right;
}

Batch RightRows::batch_of(Arena& arena, std::span<const char*> rows) const {
  const Column& right = unpack(arena, rows);
  Frame& frame = Frame::make(arena, right.size, setting_.slot_count);
  bind_item(join_.item, right, frame);
  if (const Column* sequence = right.find_field(right_field::sequence)) {
    frame.set_tag(&with_sequence(arena, nullptr, *sequence));
  }
  return {&frame};
}

void RightRows::push(Batch& batch, Worker& worker, bool last) {
  Arena& arena = batch.arena();
  const HashKeys keys = keys_of(batch);
  const Column* sequence = nullptr;
  if (keeps_unmatched_right(join_) && room_.level() > 0) {
    sequence = &batch.frame->tag()->field(tag_field::sequence);
  } else if (keeps_unmatched_right(join_)) {
    // Unmatched right rows come after every left row.
    constexpr uint64_t after_left = uint64_t{1} << 62;
    int64_t* numbers = arena.allocate<int64_t>(keys.size);
    std::iota(numbers, numbers + keys.size, after_left + counter_.take(keys.size, worker, last));
    sequence = &make_column(arena, keys.size, numbers);
  }
  const PackedRows rows = pack(batch, sequence);
  const Turn turn(turnstile_, worker, last);
  if (!full_ && !has_room_for(rows.size())) overflow();
  if (full_) return route(keys, rows, arena);
  held_->index.add(keys);
  for (const std::string_view row : rows) hold(row);
}

bool RightRows::has_room_for(size_t rows) const {
  if (rows == 0 || held_->rows.empty() || !room_.can_split()) return true;
  const size_t bytes = held_->index.bytes_with(rows) + held_->bytes.capacity() + 2 * bytes_of(held_->rows);
  return bytes <= room_.bytes() * 3 / 4 && held_->rows.size() + rows < no_row;
}

inline void RightRows::hold(std::string_view row) {
  Arena& bytes = held_->bytes;
  held_->rows.push_back(bytes.keep(copy_padded(bytes.reserve(row.size()), row)).data());
}

void RightRows::overflow() {
  full_ = true;
  const std::unique_ptr<Held> old = std::exchange(held_, std::make_unique<Held>());
  Arena arena;
  const auto visit = [&](size_t first, size_t count, const std::function<void(const HashKeys&, PackedRows)>& use) {
    arena.reset();
    const std::span rows(arena.allocate<const char*>(count), count);
    std::copy_n(&old->rows[first], count, rows.begin());
    Batch batch = batch_of(arena, rows);
    // Unpacking has left each pointer at the end of its row.
    std::string_view* packed = arena.allocate<std::string_view>(count);
    for (size_t i = 0; i < count; ++i) packed[i] = {old->rows[first + i], rows[i]};
    use(keys_of(batch), {packed, count});
  };
  if (const std::optional<size_t> row = old->index.row_of_majority()) {
    visit(*row, 1, [&](const HashKeys& key, PackedRows) { held_->index.add(key); });
  }
  for (size_t first = 0; first < old->rows.size(); first += piece_rows) {
    visit(first, std::min(piece_rows, old->rows.size() - first),
          [&](const HashKeys& keys, PackedRows rows) { route(keys, rows, arena); });
  }
}

void RightRows::route(const HashKeys& keys, PackedRows rows, Arena& arena) {
  const uint8_t* here = are_here(arena, keys);
  for (size_t row = 0; row < rows.size(); ++row) {
    if (keys.nulls && keys.nulls[row] && !keeps_unmatched_right(join_)) continue;
    if (!here[row]) {
      partitions_->add(rows[row], keys.hashes[row]);
    } else if (candidates_needed(join_) == SIZE_MAX) {
      crowd_.add(rows[row]);
    } else if (held_->rows.size() < candidates_needed(join_)) {
      // Only the first rows of a key can matter, and `index` already has the very first.
      if (!held_->rows.empty()) held_->index.add(keys.only(row));
      hold(rows[row]);
    }
  }
}

void RightRows::finish(Crew&) {
  held_->index.seal();
  partitions_->close();
  built_ = true;
}

void RightRows::release() {
  held_.reset();
  partitions_.reset();
}

void RightRows::feed(size_t partition, RightRows& other, Crew& crew) const {
  const Spool& spool = (*partitions_)[partition];
  const auto read_page = [&](size_t page, size_t, Worker& worker) {
    Batch batch = batch_of(worker.arena, spool.read(page, worker.arena));
    other.push(batch, worker, true);
  };
  crew.run_ranges(
      spool.pages(), 1, [] { return true; }, read_page);
  other.finish(crew);
}

std::unique_ptr<Candidates> RightRows::candidates(std::span<const Range> found) const {
  if (crowd_.rows()) return std::make_unique<CrowdCandidates>(*this, found);
  const auto fetch = [this](Arena& arena, RowNumbers numbers) -> const Column& {
    const std::span rows(arena.allocate<const char*>(numbers.size()), numbers.size());
    std::ranges::transform(numbers, rows.begin(), [&](uint32_t number) { return held_->rows[number]; });
    for (const char* row : rows) __builtin_prefetch(row + 24);
    return unpack(arena, rows);
  };
  return std::make_unique<RangeCandidates>(found, held_->index.order(), candidates_needed(join_), fetch);
}

size_t RightRows::pieces() const { return crowd_.rows() ? crowd_.pages() : (size() + piece_rows - 1) / piece_rows; }

RightRows::Piece RightRows::piece(size_t number, Arena& arena) const {
  if (crowd_.rows()) return {crowd_.rows_before(number), crowd_.read(number, arena)};
  const size_t first = number * piece_rows;
  const size_t count = std::min(piece_rows, size() - first);
  const std::span rows(arena.allocate<const char*>(count), count);
  std::copy_n(&held_->rows[first], count, rows.begin());
  return {first, rows};
}

}  // namespace tenon::engine
