#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "engine/eval/candidates.h"
#include "engine/eval/evaluate.h"

namespace tenon::engine {

/// Some of the rows that a join yields.
struct Joined {
  /// For each, its left row.
  RowNumbers left;
  /// What `bind_joined` takes. Null for `semi` and `anti`.
  const Column* right = nullptr;
  Faults faults;
  /// The left rows below this have had their turn, the last perhaps only in part.
  size_t through = 0;
  size_t misses = 0;
  bool last = false;
};

/// Gives each kind of join its meaning, wherever the candidates come from: it tests the rest of the condition and
/// decides what each left row yields.
class Joiner {
 public:
  /// `matched`, which right and full joins need, gets a 1 for each right row that matches.
  Joiner(const plan::Join& join, Frame& left, Candidates& candidates, Context& context, uint8_t* matched = nullptr);

  /// The rows last until the next call.
  Joined next(Arena& arena);

 private:
  enum Verdict : uint8_t { Miss, Match, Failed };

  const uint8_t* judge(const Pairs& pairs, Arena& arena, Faults& faults);
  void yield_pairs(const Pairs& pairs, const uint8_t* verdicts, Faults& faults, Arena& arena, Joined& joined);
  void yield_rows(const Pairs& pairs, const uint8_t* verdicts, Faults& faults, Arena& arena, Joined& joined);
  const Column& matches_of_rows(const Column& right, RowNumbers kept, Range* ranges, size_t rows, Arena& arena);
  bool is_settled() const;
  Fault several_matches(uint32_t row, Arena& arena);

  const plan::Join& join_;
  Frame& left_;
  Candidates& candidates_;
  Context& context_;
  uint8_t* matched_;

  // Of the first left row that is not complete.
  size_t row_ = 0;
  size_t matches_ = 0;
  std::optional<Fault> fault_;
  std::vector<const Column*> carried_;
  Arena carried_arena_;
};

/// How many of a left row's candidates can matter.
size_t candidates_needed(const plan::Join& join);
bool keeps_unmatched_right(const plan::Join& join);

/// Throws for a right or full join whose input depends on the left row, which has no meaning.
void check_dependent_input(const plan::Join& join);

void bind_item(const plan::Binder& item, const Column& right, Frame& frame);
/// Binds the join's name in a frame of its results.
void bind_joined(const plan::Join& join, const Column* right, Frame& frame);

}  // namespace tenon::engine
