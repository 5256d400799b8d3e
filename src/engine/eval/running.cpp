#include "engine/eval/running.h"

#include <cmath>

#include "base/codes.h"

namespace tenon::engine {
namespace {

using Entry = plan::Running::Entry;
using RunningKind = plan::Running::Kind;

bool add_within_range(int64_t a, int64_t b, int64_t& sum) { return !__builtin_add_overflow(a, b, &sum); }

bool add_within_range(double a, double b, double& sum) {
  sum = a + b;
  return std::isfinite(sum) || !std::isfinite(a) || !std::isfinite(b);
}

bool add_within_range(Int128 a, Int128 b, Int128& sum) {
  constexpr Int128 too_large = Int128{10'000'000'000'000'000'000U} * 10'000'000'000'000'000'000U;
  return !__builtin_add_overflow(a, b, &sum) && sum < too_large && sum > -too_large;
}

/// One entry over one batch.
class RunningPass {
 public:
  RunningPass(const Entry& entry, Frame& frame, const int64_t* owners, Value* carried)
      : entry_(entry), frame_(frame), arena_(frame.arena()), size_(frame.size()), owners_(owners), carried_(carried) {}

  const Column& run(Context& context, Faults& faults) {
    if (entry_.kind == RunningKind::RowNumber) return sum<int64_t>(nullptr, Kind::Int, faults);
    const Column& values = evaluate(*entry_.value, frame_, context, faults);
    const Type& type = entry_.value->type;
    if (entry_.kind != RunningKind::Sum) return look_back(values, type);
    if (values.layout == Layout::Decimal) return sum(values.decimals(), type, faults);
    return values.layout == Layout::Float ? sum(values.floats(), type, faults) : sum(values.ints(), type, faults);
  }

 private:
  bool starts_afresh(size_t row) const { return owners_ && row > 0 && owners_[row] != owners_[row - 1]; }
  bool has_carried() const { return carried_ && !carried_->empty(); }

  /// With no values, it counts the rows.
  template <class T>
  const Column& sum(const T* values, const Type& type, Faults& faults) {
    T* totals = arena_.allocate<T>(size_);
    T total = has_carried() ? carried_->column().values<T>()[0] : T{};
    for (uint32_t row = 0; row < size_; ++row) {
      if (starts_afresh(row)) total = T{};
      if (T next; add_within_range(total, values ? values[row] : T{1}, next)) {
        total = next;
      } else {
        faults.push_back(
            {row, codes::overflow, "the running sum does not fit " + type.to_string(), {}, describe_place(entry_.at)});
      }
      totals[row] = total;
    }
    const Column& result = make_column(arena_, size_, totals);
    if (carried_) *carried_ = Value(type, result, size_ - 1);
    return result;
  }

  const Column& look_back(const Column& values, const Type& type) {
    uint32_t* rows = arena_.allocate<uint32_t>(size_);
    uint32_t latest = has_carried() ? static_cast<uint32_t>(size_) : no_row;
    for (uint32_t row = 0; row < size_; ++row) {
      if (starts_afresh(row)) latest = no_row;
      const uint32_t before = latest;
      if (entry_.kind == RunningKind::Previous || !values.is_null(row)) latest = row;
      rows[row] = entry_.kind == RunningKind::Previous ? before : latest;
    }
    // The carried value is copied, since the next batch replaces it while this one is still in use.
    const Column* parts[] = {&values, has_carried() ? &deep_copy(arena_, carried_->column()) : nullptr};
    const Column& candidates = concatenate(arena_, std::span(parts, parts[1] ? 2 : 1));
    if (carried_ && latest < size_) *carried_ = Value(type, values, latest);
    return gather_or_null(arena_, candidates, {rows, size_});
  }

  const Entry& entry_;
  Frame& frame_;
  Arena& arena_;
  size_t size_;
  const int64_t* owners_;
  Value* carried_;
};

void run_entries(const plan::Running& step, Batch& batch, Context& context, const int64_t* owners, Value* carried) {
  if (batch.size() == 0) return;
  Faults faults;
  for (size_t i = 0; i < step.entries.size(); ++i) {
    RunningPass pass(step.entries[i], *batch.frame, owners, carried ? carried + i : nullptr);
    batch.frame->bind(step.entries[i].slot, &pass.run(context, faults));
  }
  batch.drop_faulty(std::move(faults));
}

}  // namespace

void run_running(const plan::Running& step, Batch& batch, Context& context, RunningState& state) {
  state.resize(step.entries.size());
  run_entries(step, batch, context, nullptr, state.data());
}

void run_running(const plan::Running& step, Batch& batch, Context& context, const int64_t* owners) {
  run_entries(step, batch, context, owners, nullptr);
}

}  // namespace tenon::engine
