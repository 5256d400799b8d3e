#include "values/regex_runs.h"

#include <bitset>
#include <charconv>

#include "values/digits.h"

namespace tenon {
namespace {

/// A class holds all characters beyond ASCII or none of them, so a run of its bytes is a run of whole characters.
using ByteSet = std::bitset<256>;

/// From the first and last byte of each range, such as "09az".
ByteSet set_of(std::string_view ranges) {
  ByteSet set;
  for (size_t at = 0; at < ranges.size(); at += 2)
    for (int byte = static_cast<uint8_t>(ranges[at]); byte <= static_cast<uint8_t>(ranges[at + 1]); ++byte)
      set.set(byte);
  return set;
}

std::vector<std::pair<int, int>> ranges_of(const ByteSet& set) {
  std::vector<std::pair<int, int>> ranges;
  for (int byte = 0; byte < 256; ++byte) {
    if (!set[byte]) continue;
    if (byte == 0 || !set[byte - 1]) ranges.emplace_back(byte, byte);
    ranges.back().second = byte;
  }
  return ranges;
}

}  // namespace

class RegexRuns::Compiler {
 public:
  Compiler(std::string_view pattern, bool dot_matches_newline) : rest_(pattern) {
    dot_.set().set('\n', take("(?s)") || dot_matches_newline);
    take("^");
    runs_.steps_.emplace_back();
  }

  std::optional<RegexRuns> compile(bool whole) {
    while (!rest_.empty() && rest_ != "$")
      if (!take_item() || runs_.steps_.size() > most_steps) return std::nullopt;
    runs_.reaches_end_ = whole || rest_ == "$";
    return std::move(runs_);
  }

 private:
  bool take(std::string_view text) {
    const bool found = rest_.starts_with(text);
    rest_.remove_prefix(found ? text.size() : 0);
    return found;
  }

  bool at_repeat() const { return rest_.find_first_of("*+?{") == 0; }

  bool take_item() {
    if (rest_.starts_with('(')) return open_group();
    if (take(")")) {
      if (open_groups_.back() > 0) mark(2 * open_groups_.back() + 1);
      open_groups_.pop_back();
      return true;
    }
    const std::optional<char> byte = take_byte();
    if (byte && !at_repeat()) return add_literal(*byte);
    const std::optional<ByteSet> set = byte ? ascii_range(*byte, *byte) : take_class();
    return set && take_run(*set);
  }

  bool open_group() {
    const bool captures = !take("(?:");
    if (captures && take("(?P<"))
      rest_.remove_prefix(rest_.find('>') + 1);
    else if (captures)
      take("(");
    open_groups_.push_back(captures ? ++group_count_ : 0);
    if (captures) mark(2 * group_count_);
    return true;
  }

  void mark(uint32_t offset_index) {
    runs_.marks_.push_back({offset_index, static_cast<uint32_t>(runs_.steps_.size() - 1),
                            static_cast<uint32_t>(runs_.steps_.back().literal_size)});
  }

  /// One that stands for itself. `special` are those that do not, unless they are escaped.
  std::optional<char> take_byte(std::string_view special = "\\.[]()^$|*+?{") {
    if (take("\\t")) return '\t';
    if (take("\\n")) return '\n';
    if (take("\\r")) return '\r';
    const size_t escapes = rest_.size() > 1 && rest_[0] == '\\' && std::ispunct(static_cast<uint8_t>(rest_[1]));
    if (rest_.empty() || (!escapes && special.contains(rest_[0]))) return std::nullopt;
    const char byte = rest_[escapes];
    rest_.remove_prefix(escapes + 1);
    return byte;
  }

  static std::optional<ByteSet> ascii_range(char first, char last) {
    return (first | last) & 0x80 ? std::nullopt : std::optional(set_of(std::string{first, last}));
  }

  std::optional<ByteSet> take_named_class() {
    for (const auto& [name, opposite, ranges] :
         {std::array{"\\d", "\\D", "09"}, {"\\w", "\\W", "09AZ__az"}, {"\\s", "\\S", "\t\n\f\r  "}}) {
      if (take(name)) return set_of(ranges);
      if (take(opposite)) return ~set_of(ranges);
    }
    return std::nullopt;
  }

  std::optional<ByteSet> take_class() {
    if (take(".")) return dot_;
    if (!take("[")) return take_named_class();
    const bool is_negated = take("^");
    ByteSet set;
    do {
      std::optional<ByteSet> part = take_named_class();
      if (const auto first = part ? std::nullopt : take_byte("\\[]")) {
        const auto last = !rest_.starts_with("-]") && take("-") ? take_byte("\\[]") : first;
        part = last ? ascii_range(*first, *last) : std::nullopt;
      }
      if (!part) return std::nullopt;
      set |= *part;
    } while (!take("]"));
    return is_negated ? ~set : set;
  }

  bool take_count(size_t& count) {
    // With a zero in front, RE2 takes the braces for text.
    if (rest_.size() > 1 && rest_[0] == '0' && is_digit(rest_[1])) return false;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), count);
    rest_ = {end, rest_.end()};
    return error == std::errc();
  }

  bool take_repeat(Step& step) {
    if (take("*")) return true;
    step.least = 1;
    if (take("+")) return true;
    step.most = 1;
    if (take("?")) {
      step.least = 0;
      return true;
    }
    if (!take("{")) return true;
    if (!take_count(step.least)) return false;
    step.most = take(",") ? SIZE_MAX : step.least;
    return take("}") || (step.most == SIZE_MAX && take_count(step.most) && take("}"));
  }

  bool take_run(ByteSet set) {
    Step step;
    if (!take_repeat(step)) return false;
    if (take("?") && !stop_at_next_literal(set)) return false;
    // Bytes are counted, so only ASCII can be held to a count. An exact count just fails on anything else.
    if (set[0x80] && (step.least > 1 || step.most != SIZE_MAX)) {
      if (step.least != step.most) return false;
      set &= set_of({"\0\x7F", 2});
    }
    const auto inside = ranges_of(set);
    const auto outside = ranges_of(~set);
    step.flip = !inside.empty() && (outside.empty() || inside.size() < outside.size()) ? ~0U : 0;
    // No UTF-8 has the byte 0xFF, and without it a range's size fits a byte.
    for (const auto& [first, last] : step.flip ? inside : outside) {
      if (step.range_count == step.ranges.size()) return false;
      const int size = std::min(last, 0xFE) - first + 1;
      step.ranges[step.range_count++] = {simd::repeat(static_cast<char>(0x80 - first)),
                                         simd::Matches{} + static_cast<int8_t>(size - 0x80)};
    }
    runs_.steps_.push_back(step);
    return true;
  }

  /// A lazy run first ends where the literal after it can begin.
  bool stop_at_next_literal(ByteSet& set) {
    const std::string_view here = rest_;
    while (take(")")) {
    }
    const std::optional<char> next = at_repeat() ? std::nullopt : take_byte();
    const bool is_usable = rest_ == "$" || (next && !(*next & 0x80) && !at_repeat());
    if (next && is_usable) set.reset(*next);
    rest_ = here;
    return is_usable;
  }

  bool add_literal(char byte) {
    if (runs_.steps_.back().literal_size == sizeof(uint64_t)) runs_.steps_.emplace_back();
    Step& step = runs_.steps_.back();
    step.literal |= uint64_t{static_cast<uint8_t>(byte)} << 8 * step.literal_size;
    step.literal_mask |= uint64_t{0xFF} << 8 * step.literal_size++;
    return true;
  }

  std::string_view rest_;
  ByteSet dot_;
  RegexRuns runs_;
  std::vector<uint32_t> open_groups_;
  uint32_t group_count_ = 0;
};

std::optional<RegexRuns> RegexRuns::compile(std::string_view pattern, bool whole, bool dot_matches_newline) {
  return Compiler(pattern, dot_matches_newline).compile(whole);
}

template <size_t RangeCount>
[[gnu::always_inline]] inline size_t RegexRuns::run_end(const Step& step, std::string_view text, size_t at) {
  const auto in_ranges = [&](const char* from) {
    const simd::Chunk chunk = simd::load(from);
    simd::Matches found{};
#pragma GCC unroll 4
    for (size_t i = 0; i < RangeCount; ++i)
      found |= step.ranges[i].limit > reinterpret_cast<simd::Matches>(chunk + step.ranges[i].shift);
    return simd::bits(found);
  };
  for (; at < text.size(); at += 2 * simd::chunk_size) {
    const char* from = text.data() + at;
    const uint32_t stops = (in_ranges(from) | in_ranges(from + simd::chunk_size) << simd::chunk_size) ^ step.flip;
    if (stops) return std::min(at + std::countr_zero(stops), text.size());
  }
  return text.size();
}

bool RegexRuns::match(std::string_view text, size_t* offsets) const {
  std::array<size_t, most_steps> run_ends;
  size_t* next_end = run_ends.data();
  size_t at = 0;
  for (const Step& step : steps_) {
    if (step.range_count > 0) {
      const size_t end = step.range_count == 1   ? run_end<1>(step, text, at)
                         : step.range_count == 2 ? run_end<2>(step, text, at)
                         : step.range_count == 3 ? run_end<3>(step, text, at)
                                                 : run_end<4>(step, text, at);
      if (end - at < step.least) return false;
      at = step.most == SIZE_MAX ? end : std::min(end, at + step.most);
    }
    *next_end++ = at;
    if (text.size() - at < step.literal_size || (load_word(text.data() + at) & step.literal_mask) != step.literal)
      return false;
    at += step.literal_size;
  }
  if (reaches_end_ && at != text.size()) return false;
  offsets[0] = 0;
  offsets[1] = at;
  for (const Mark& mark : marks_) offsets[mark.offset_index] = run_ends[mark.step] + mark.distance;
  return true;
}

}  // namespace tenon
