#pragma once

#include <vector>

#include "formats/block_cutter.h"
#include "formats/fixed/ruler.h"
#include "formats/lines/line_plan.h"

namespace tenon::formats::lines {

/// Finds the records in text, for one worker: lines, runs of lines that `starts:` begins, or pieces that end with
/// another `newline:` or at a width.
class Splitter {
 public:
  Splitter(const LinePlan& plan, fixed::Ruler& ruler);

  /// As a `BlockCutter::FindCut`.
  BlockCutter::Cut cut(std::string_view text, bool at_end);
  /// The records of the latest cut, without their line ends, that lie wholly in its first `valid` bytes.
  void split(std::string_view text, size_t valid, std::vector<std::string_view>& records);

 private:
  BlockCutter::Cut cut_lines(std::string_view text, bool at_end) const;
  size_t cut_before_last_start(std::string_view text);
  BlockCutter::Cut cut_pieces(std::string_view text, bool at_end);
  void split_lines(std::string_view text, std::vector<std::string_view>& records);
  void join_continued_lines(std::vector<std::string_view>& records);

  const LinePlan& plan_;
  fixed::Ruler& ruler_;
  size_t most_records_;
  std::optional<Matcher> starts_;
  std::vector<uint64_t> masks_;
  std::vector<uint32_t> ends_;
};

}  // namespace tenon::formats::lines
