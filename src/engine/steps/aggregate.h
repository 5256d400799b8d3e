#pragma once

#include <unordered_map>

#include "engine/eval/evaluate.h"
#include "engine/steps/operator.h"

namespace tenon::engine {

/// One `sum(…)` or the like of a group. A fault in it belongs to the group, and counts only where the result is read.
class Aggregate {
 public:
  /// The values of a batch, and the row that each is from. A fault names a row of the batch.
  struct Values {
    const Column* column = nullptr;
    /// Absent if there is a value for every row.
    const int64_t* rows = nullptr;
    Faults faults;
  };

  explicit Aggregate(const plan::Group::Aggregate& plan);

  /// Runs on many workers at once.
  Values evaluate(Frame& frame, Context& context) const;
  /// `groups` has a number for each row of the batch, or, if `sparse`, perhaps `no_row`.
  void add(const Values& values, const uint32_t* groups, size_t group_count, bool sparse, Arena& arena);
  /// Binds its slot for the groups from `first` on.
  void bind_results(size_t first, Frame& frame) const;
  size_t bytes_held() const;

  void save(SavedWriter& saved) const;
  void load(SavedReader& saved);

 private:
  const plan::Group::Aggregate& plan_;
  std::unique_ptr<functions::Accumulator> accumulator_;
  std::unordered_map<uint32_t, std::string> faults_;
};

}  // namespace tenon::engine
