#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "formats/block_cutter.h"

/// What the formats with a record on each line have in common.
namespace tenon::formats {

constexpr bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

/// The place after the line end at `end`, which may be CR LF, or the end of the text.
inline size_t after_line_end(std::string_view text, size_t end) {
  if (end + 1 >= text.size()) return text.size();
  return end + 1 + (text[end] == '\r' && text[end + 1] == '\n');
}

/// Only white space, and the Ctrl-Z with which DOS programs end a file.
inline bool is_blank(std::string_view text) { return text.find_first_not_of(" \t\r\n\x1A") == std::string_view::npos; }

/// However short a record is, it costs a slot in every column and perhaps a reject, so a block holds only this many.
inline size_t most_block_records(size_t values_in_a_record) {
  return (size_t{1} << 19) / std::max<size_t>(values_in_a_record, 32) + 1;
}

/// Gives the lines of places in a block that are asked for in order.
class LineCounter {
 public:
  explicit LineCounter(const TextBlock& block) : counted_(block.text().data()), line_(block.first_line) {}
  int64_t line_at(const char* place);

 private:
  const char* counted_;
  int64_t line_;
};

/// Throws the first problem, for an endpoint that is opened without having been checked.
void refuse_problems(const std::vector<OptionProblem>& problems, const Spec& spec);

/// Calls `open` only with a spec in which `validate` finds no problem.
template <auto validate, Direction direction, auto open>
inline constexpr auto validated = []<class Stream>(const auto& spec, Stream&& stream) {
  refuse_problems(validate(spec, direction), spec);
  return open(spec, std::forward<Stream>(stream));
};

}  // namespace tenon::formats
