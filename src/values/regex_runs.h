#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "simd/short_text.h"

namespace tenon {

/// The first path that a backtracking engine would try through a pattern of literals, groups and repeated classes,
/// such as `^(\S+) \[([^\]]*)\]`, walked with vectors. Where that path reaches the end it is the match, and in a log
/// it nearly always does.
class RegexRuns {
 public:
  /// For a pattern that RE2 has accepted. Nothing if it has alternatives, a repeated group or anything rare.
  static std::optional<RegexRuns> compile(std::string_view pattern, bool whole, bool dot_matches_newline);

  /// Tries the start of the padded text, and sets two offsets for each group. False says nothing about other paths.
  bool match(std::string_view text, size_t* offsets) const;

 private:
  class Compiler;

  /// Holds the bytes that, moved by `shift`, are below `limit` as signed numbers.
  struct ByteRange {
    simd::Chunk shift;
    simd::Matches limit;
  };

  /// A run of one class, then literal text. Either may be absent.
  struct Step {
    std::array<ByteRange, 4> ranges{};
    uint32_t range_count = 0;
    uint32_t flip = 0;  ///< All ones if the ranges hold the bytes of the run, and not those that end it.
    size_t least = 0;
    size_t most = SIZE_MAX;
    uint64_t literal = 0;
    uint64_t literal_mask = 0;
    size_t literal_size = 0;
  };

  /// The edge of a group: this far after the run of a step.
  struct Mark {
    uint32_t offset_index;
    uint32_t step;
    uint32_t distance;
  };

  static constexpr size_t most_steps = 64;

  template <size_t RangeCount>
  static size_t run_end(const Step& step, std::string_view text, size_t at);

  std::vector<Step> steps_;
  std::vector<Mark> marks_;
  bool reaches_end_ = false;
};

}  // namespace tenon
