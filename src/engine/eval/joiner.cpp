#include "engine/eval/joiner.h"

#include <fmt/format.h>
#include <algorithm>

#include "base/codes.h"
#include "engine/codes.h"
#include "engine/eval/batch.h"
#include "plan/program.h"

namespace tenon::engine {
namespace {

using plan::JoinKind;

bool yields_pairs(JoinKind kind) {
  return kind == JoinKind::Inner || kind == JoinKind::Left || kind == JoinKind::Right || kind == JoinKind::Full;
}

std::string show_value(const Column& value, const Type& type, Arena& arena) {
  const functions::Argument argument{0, type};
  const Column* const arguments[] = {&value};
  Faults faults;
  functions::Call call{1, arguments, arena, faults};
  const std::string_view json =
      functions::find_builtin("to_json")->bind({&argument, 1}).value().kernel(call).texts()[0];
  return type.is(Kind::Text) ? quote_value(value.texts()[0]) : std::string(json);
}

}  // namespace

Joiner::Joiner(const plan::Join& join, Frame& left, Candidates& candidates, Context& context, uint8_t* matched)
    : join_(join), left_(left), candidates_(candidates), context_(context), matched_(matched) {}

Joined Joiner::next(Arena& arena) {
  if (carried_.empty()) carried_arena_.reset();
  const Pairs pairs = candidates_.next(arena);
  const bool has_open_row = !pairs.left.empty() && pairs.left.back() >= pairs.complete;
  Joined joined{.through = pairs.complete + has_open_row, .last = pairs.complete == left_.size()};
  Faults faults;
  const uint8_t* verdicts = judge(pairs, arena, faults);
  if (yields_pairs(join_.kind)) {
    yield_pairs(pairs, verdicts, faults, arena, joined);
  } else {
    yield_rows(pairs, verdicts, faults, arena, joined);
    if (has_open_row && is_settled()) candidates_.skip_row();
  }
  return joined;
}

/// Null if every pair matches.
const uint8_t* Joiner::judge(const Pairs& pairs, Arena& arena, Faults& faults) {
  if (!join_.condition) return nullptr;
  Frame& frame = left_.select(arena, pairs.left);
  bind_item(join_.item, *pairs.right, frame);
  uint8_t* verdicts = arena.allocate<uint8_t>(frame.size());
  std::copy_n(truth(evaluate(*join_.condition, frame, context_, faults)), frame.size(), verdicts);
  keep_first_per_row(faults);
  for (const Fault& fault : faults) verdicts[fault.row] = Failed;
  return verdicts;
}

void Joiner::yield_pairs(const Pairs& pairs, const uint8_t* verdicts, Faults& faults, Arena& arena, Joined& joined) {
  const size_t count = pairs.left.size();
  for (size_t pair = 0; matched_ && pair < count; ++pair) {
    if (!verdicts || verdicts[pair])
      std::atomic_ref(matched_[pairs.right_numbers[pair]]).store(1, std::memory_order_relaxed);
  }
  const bool keeps_left = join_.kind == JoinKind::Left || join_.kind == JoinKind::Full;
  if (!verdicts && !keeps_left) {
    joined.left = pairs.left;
    joined.right = pairs.right;
    return;
  }
  uint32_t* left = arena.allocate<uint32_t>(count + pairs.complete - row_);
  uint32_t* right = arena.allocate<uint32_t>(count + pairs.complete - row_);
  uint32_t size = 0;
  size_t row = row_;
  bool has_match = matches_ > 0;
  const auto end_rows_before = [&](size_t end) {
    for (; row < end; ++row, has_match = false) {
      if (has_match || !keeps_left) continue;
      left[size] = static_cast<uint32_t>(row);
      right[size++] = no_row;
    }
  };
  auto fault = faults.begin();
  for (uint32_t pair = 0; pair < count; ++pair) {
    if (verdicts && verdicts[pair] == Miss) continue;
    end_rows_before(pairs.left[pair]);
    if (verdicts && verdicts[pair] == Failed) (fault++)->row = size;
    has_match = true;
    left[size] = pairs.left[pair];
    right[size++] = pair;
  }
  end_rows_before(pairs.complete);
  row_ = row;
  matches_ = has_match;
  joined.left = {left, size};
  joined.right = &gather_or_null(arena, *pairs.right, {right, size});
  joined.faults = std::move(faults);
}

/// Whether further matches can change nothing for the current left row.
bool Joiner::is_settled() const {
  return fault_ || (join_.kind != JoinKind::Nest && matches_ > (join_.kind == JoinKind::Lookup ? 1 : 0));
}

void Joiner::yield_rows(const Pairs& pairs, const uint8_t* verdicts, Faults& faults, Arena& arena, Joined& joined) {
  const bool binds = join_.kind == JoinKind::Lookup || join_.kind == JoinKind::Nest;
  uint32_t* left = arena.allocate<uint32_t>(pairs.complete - row_);
  Range* ranges = arena.allocate<Range>(pairs.complete - row_);
  uint32_t* kept = arena.allocate<uint32_t>(pairs.left.size());
  uint32_t size = 0;
  uint32_t kept_count = 0;
  uint32_t kept_for_complete = 0;
  uint32_t pair = 0;
  auto fault = faults.begin();
  for (; row_ < joined.through; ++row_) {
    for (; pair < pairs.left.size() && pairs.left[pair] == row_; ++pair) {
      const uint8_t verdict = verdicts ? verdicts[pair] : uint8_t{Match};
      if (verdict == Failed && !is_settled()) fault_ = std::move(*fault);
      fault += verdict == Failed;
      if (verdict != Match || is_settled()) continue;
      ++matches_;
      kept[kept_count++] = pair;
    }
    if (row_ == pairs.complete) break;
    if (join_.kind == JoinKind::Lookup && matches_ > 1) fault_ = several_matches(static_cast<uint32_t>(row_), arena);
    joined.misses += !fault_ && matches_ == 0;
    if (binds || fault_ || (matches_ > 0) == (join_.kind == JoinKind::Semi)) {
      if (fault_) {
        fault_->row = size;
        joined.faults.push_back(*std::exchange(fault_, std::nullopt));
      }
      ranges[size].size = static_cast<uint32_t>(matches_);
      left[size++] = static_cast<uint32_t>(row_);
    }
    matches_ = 0;
    kept_for_complete = kept_count;
  }
  joined.left = {left, size};
  if (!binds) return;
  joined.right = &matches_of_rows(*pairs.right, {kept, kept_for_complete}, ranges, size, arena);
  if (kept_count > kept_for_complete) {
    const RowNumbers open(kept + kept_for_complete, kept + kept_count);
    carried_.push_back(&deep_copy(carried_arena_, gather(arena, *pairs.right, open)));
  }
}

/// `ranges` come with only their sizes. The first row's matches may have begun in earlier pairs.
const Column& Joiner::matches_of_rows(const Column& right, RowNumbers kept, Range* ranges, size_t rows, Arena& arena) {
  const Column* matches = kept.size() == right.size ? &right : &gather(arena, right, kept);
  if (rows > 0 && !carried_.empty()) {
    carried_.push_back(matches);
    matches = &concatenate(arena, std::exchange(carried_, {}));
  }
  uint32_t begin = 0;
  for (Range& range : std::span(ranges, rows)) range.begin = std::exchange(begin, begin + range.size);
  if (join_.kind == JoinKind::Nest) return make_list(arena, rows, ranges, matches->field(right_field::value));
  uint32_t* firsts = arena.allocate<uint32_t>(rows);
  std::transform(ranges, ranges + rows, firsts, [](Range range) { return range.size ? range.begin : no_row; });
  return gather_or_null(arena, *matches, {firsts, rows});
}

Fault Joiner::several_matches(uint32_t row, Arena& arena) {
  std::string message = fmt::format("the lookup of `{}` finds more than one match", join_.item.name);
  Frame& frame = left_.select(arena, {&arena.make<uint32_t>(row), 1});
  Faults ignored;
  for (const plan::Expr& key : join_.left_keys) {
    message += &key == join_.left_keys.data() ? " for " : ", ";
    message += show_value(evaluate(key, frame, context_, ignored), key.type, arena);
  }
  return {row, codes::several_matches, std::move(message), {}, describe_place(join_.input.at)};
}

size_t candidates_needed(const plan::Join& join) {
  if (join.condition || yields_pairs(join.kind) || join.kind == JoinKind::Nest) return SIZE_MAX;
  return join.kind == JoinKind::Lookup ? 2 : 1;
}

bool keeps_unmatched_right(const plan::Join& join) {
  return join.kind == JoinKind::Right || join.kind == JoinKind::Full;
}

void check_dependent_input(const plan::Join& join) {
  if (!keeps_unmatched_right(join)) return;
  Failure failure(codes::wrong_usage,
                  "the input of a right or full join cannot depend on the rows that it is joined to");
  failure.trace = describe_place(join.input.at);
  failure.status = ExitStatus::Usage;
  throw failure;
}

void bind_item(const plan::Binder& item, const Column& right, Frame& frame) {
  frame.bind(item.slot, &right.field(right_field::value));
  if (item.origin == plan::no_slot) return;
  const Column* origin = right.find_field(right_field::origin);
  frame.bind(item.origin, origin ? origin : &make_nulls(frame.arena(), frame.size(), plan::origin_type()));
}

void bind_joined(const plan::Join& join, const Column* right, Frame& frame) {
  if (!right) return;
  join.kind == JoinKind::Nest ? frame.bind(join.matches, right) : bind_item(join.item, *right, frame);
}

}  // namespace tenon::engine
