#pragma once

#include <functional>

#include "values/gather.h"

namespace tenon::engine {

/// The fields of the record in which a join's right rows travel. Either of the last two may be left out.
namespace right_field {
enum : size_t { value, origin, sequence, count };
}

/// A join yields no more pairs than this at a time, so that one key with millions of rows needs little memory.
inline constexpr size_t most_pairs = size_t{1} << 15;

/// Pairs of rows that may match, in the order of the left rows and then of the right.
struct Pairs {
  RowNumbers left;
  /// The right row of each pair, and its number in the right input.
  const Column* right = nullptr;
  const uint32_t* right_numbers = nullptr;
  /// The left rows below this have no further pairs.
  size_t complete = 0;
};

class Candidates {
 public:
  virtual ~Candidates() = default;
  /// Called until every left row is complete. The pairs last until the next call.
  virtual Pairs next(Arena& arena) = 0;
  /// The left row that is not complete needs no further pairs.
  virtual void skip_row() = 0;
};

/// Where each left row's candidates are a range of right rows.
class RangeCandidates final : public Candidates {
 public:
  using Fetch = std::function<const Column&(Arena&, RowNumbers)>;

  /// If there is an `order`, the ranges are places in it.
  RangeCandidates(std::span<const Range> ranges, const uint32_t* order, size_t most_for_row, Fetch fetch);

  Pairs next(Arena& arena) override;
  void skip_row() override;

 private:
  size_t remaining(size_t row) const;

  std::span<const Range> ranges_;
  const uint32_t* order_;
  size_t most_for_row_;
  Fetch fetch_;
  size_t row_ = 0;
  size_t taken_ = 0;
};

/// The items of a list as right rows, which have no origin.
const Column& as_right_rows(Arena& arena, const Column& items);
RangeCandidates::Fetch fetch_items(const Column& items);

}  // namespace tenon::engine
