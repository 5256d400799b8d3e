#include "functions/accumulators.h"

#include <optional>

#include "functions/ordering.h"
#include "values/decimal.h"

namespace tenon::functions {
namespace {

/// Calls `visit` for a state that is one value, or for each of its three.
template <class State, class Visit>
void for_each_value(State& state, Visit visit) {
  if constexpr (std::is_class_v<State>) {
    auto& [first, second, third] = state;
    visit(first), visit(second), visit(third);
  } else {
    visit(state);
  }
}

/// Keeps a `Fold::State` for each group. A fold has `add(state, column, row)` and `result(row, state)`.
template <class Fold>
class Folding final : public Accumulator {
 public:
  explicit Folding(Fold fold) : fold_(fold) {}

  void add(const Column& values, const uint32_t* groups, size_t group_count) override {
    if (states_.size() < group_count) states_.resize(group_count);
    const Column column = values;  // A copy, which no store to a state can change.
    constexpr size_t ahead = 16;
    for (size_t row = 0; row < column.size; ++row) {
      if (row + ahead < column.size) __builtin_prefetch(&states_[groups[row + ahead]], 1);
      fold_.add(states_[groups[row]], column, row);
    }
  }

  const Column& results(size_t first, size_t count, Arena& arena, Faults& faults) const override {
    Call call{count, {}, arena, faults};
    return map_rows(call, [&](Row& row) { return fold_.result(row, states_[first + row.index]); });
  }

  size_t bytes_held() const override {
    size_t bytes = states_.capacity() * sizeof(typename Fold::State);
    if constexpr (requires { fold_.text_bytes; }) bytes += fold_.text_bytes;
    return bytes;
  }

  void save(SavedWriter& saved) const override {
    saved.number(std::ssize(states_));
    for (const auto& state : states_) for_each_value(state, [&](const auto& value) { saved.value(value); });
  }

  void load(SavedReader& saved) override {
    states_.resize(saved.size());
    for (auto& state : states_) for_each_value(state, [&](auto& value) { saved.value(value); });
  }

 private:
  Fold fold_;
  std::vector<typename Fold::State> states_;
};

template <class Fold>
std::unique_ptr<Accumulator> folding(Fold fold) {
  return std::make_unique<Folding<Fold>>(fold);
}

struct Count {
  using State = int64_t;

  static void add(State& count, const Column& column, size_t row) { count += !column.is_null(row); }
  static int64_t result(Row&, State count) { return count; }
};

struct Logic {
  using State = Bool;

  void add(State& decided, const Column& column, size_t row) const {
    decided |= !column.is_null(row) && column.bools()[row] != all;
  }
  bool result(Row&, State decided) const { return decided != all; }

  bool all;
};

/// A sum of ints or decimals, and with `shift` their average. The slot of a null holds zero.
template <class Item, class Result>
struct ExactSum {
  struct State {
    Int128 sum = 0;
    int64_t count = 0;
    bool overflowed = false;
  };

  static void add(State& state, const Column& column, size_t row) {
    state.overflowed |= __builtin_add_overflow(state.sum, column.values<Item>()[row], &state.sum);
    state.count += !column.is_null(row);
  }

  Result result(Row& row, State state) const {
    if (shift) {
      if (state.count == 0) return row.null();
      state.overflowed |= !divide_decimals(state.sum, state.count, *shift, Rounding::HalfAway, state.sum);
    }
    constexpr bool narrow = std::is_same_v<Result, int64_t>;
    if (!state.overflowed && (narrow ? fits_64_bits(state.sum) : fits_precision(state.sum))) {
      return static_cast<Result>(state.sum);
    }
    return row.fail(codes::overflow, "the {} overflows {}", shift ? "average" : "sum",
                    narrow ? "an int" : "the 38 digits of a decimal");
  }

  std::optional<int> shift;
};

struct FloatSum {
  struct State {
    double sum = 0;
    int64_t count = 0;
    bool has_infinity = false;
  };

  static void add(State& state, const Column& column, size_t row) {
    state.sum += column.floats()[row];
    state.count += !column.is_null(row);
    state.has_infinity |= std::isinf(column.floats()[row]);
  }

  double result(Row& row, const State& state) const {
    if (std::isinf(state.sum) && !state.has_infinity) return row.fail(codes::overflow, "the sum overflows a float");
    if (!averages) return state.sum;
    if (state.count == 0) return row.null();
    return state.sum / static_cast<double>(state.count);
  }

  bool averages;
};

template <class T>
struct Picker {
  static constexpr bool is_text = std::is_same_v<T, Text>;

  struct State {
    std::conditional_t<is_text, std::string, T> value{};
    bool seen = false;
    bool null = true;
  };

  void add(State& state, const Column& column, size_t row) {
    const T value = column.values<T>()[row];
    if (!replaces(state, value, column.is_null(row))) return;
    if constexpr (is_text) text_bytes += value.size() - state.value.size();
    state.value = value;
    state.seen = true;
    state.null = column.is_null(row);
  }

  bool replaces(const State& state, T value, bool null) const {
    if (pick == Pick::First || pick == Pick::Last) return pick == Pick::Last || !state.seen;
    if (null || !state.seen) return !null;
    return pick == Pick::Least ? is_less(value, T(state.value)) : is_less(T(state.value), value);
  }

  static T result(Row& row, const State& state) {
    if (state.null) return row.null();
    if constexpr (is_text) {
      return row.arena.copy(state.value);
    } else {
      return state.value;
    }
  }

  Pick pick;
  size_t text_bytes = 0;
};

}  // namespace

std::unique_ptr<Accumulator> count_accumulator() { return folding(Count()); }

std::unique_ptr<Accumulator> logic_accumulator(bool all) { return folding(Logic{all}); }

std::unique_ptr<Accumulator> sum_accumulator(const Type& type) {
  if (type.is(Kind::Float)) return folding(FloatSum{false});
  return type.is(Kind::Decimal) ? folding(ExactSum<Int128, Int128>()) : folding(ExactSum<int64_t, int64_t>());
}

std::unique_ptr<Accumulator> average_accumulator(const Type& type, int scale) {
  if (type.is(Kind::Float)) return folding(FloatSum{true});
  if (type.is(Kind::Duration)) return folding(ExactSum<int64_t, int64_t>{0});
  if (type.is(Kind::Int)) return folding(ExactSum<int64_t, Int128>{scale});
  return folding(ExactSum<Int128, Int128>{scale - type.scale()});
}

std::unique_ptr<Accumulator> pick_accumulator(const Type& type, Pick pick) {
  switch (layout_of(type)) {
    case Layout::Int:
      return folding(Picker<int64_t>{pick});
    case Layout::Decimal:
      return folding(Picker<Int128>{pick});
    case Layout::Float:
      return folding(Picker<double>{pick});
    case Layout::Text:
      return folding(Picker<Text>{pick});
    default:
      return folding(Picker<Bool>{pick});
  }
}

}  // namespace tenon::functions
