#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "base/fault.h"
#include "base/saved.h"
#include "values/column.h"

namespace tenon::functions {

/// One use of a function on a block. Every argument has `rows` rows, and there is at least one row.
struct Call {
  size_t rows;
  std::span<const Column* const> arguments;
  Arena& arena;
  /// A row that fails gets a fault here, and null as its result.
  Faults& faults;
  /// What `now()` gives.
  int64_t now = 0;
};

/// Works out a function for a whole block. Many threads run it at once. It throws a `Failure` only for what must stop
/// the run even under `try`.
using Kernel = std::function<const Column&(Call&)>;

/// Folds values into one result for each of many groups. `sum` and its like work through one, over lists and in
/// `group by` alike, so that a group needs no list.
class Accumulator {
 public:
  virtual ~Accumulator() = default;
  /// Adds each row, in order, to the group whose number is in `groups`; all are below `group_count`, which never
  /// shrinks. It keeps no pointer into `values`. With no rows, it only makes room for the groups.
  virtual void add(const Column& values, const uint32_t* groups, size_t group_count) = 0;
  /// The results of the groups [first, first + count), with faults numbered from 0. Several threads may ask at once.
  /// The column refers only to `arena`.
  virtual const Column& results(size_t first, size_t count, Arena& arena, Faults& faults) const = 0;
  virtual size_t bytes_held() const = 0;
  /// For a following flow's state, so the bytes must keep their meaning in later versions.
  virtual void save(SavedWriter& saved) const = 0;
  virtual void load(SavedReader& saved) = 0;
};

}  // namespace tenon::functions
