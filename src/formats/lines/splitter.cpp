#include "formats/lines/splitter.h"

#include "formats/text_records.h"
#include "simd/scan.h"

namespace tenon::formats::lines {

Splitter::Splitter(const LinePlan& plan, fixed::Ruler& ruler)
    : plan_(plan), ruler_(ruler), most_records_(most_block_records(plan.values_in_a_row())) {
  if (plan.starts) starts_.emplace(*plan.starts);
}

BlockCutter::Cut Splitter::cut(std::string_view text, bool at_end) {
  if (!plan_.has_line_ends()) return cut_pieces(text, at_end);
  if (!starts_) return cut_lines(text, at_end);
  return {at_end ? text.size() : cut_before_last_start(text.substr(0, cut_at_line_end(text, false).size))};
}

BlockCutter::Cut Splitter::cut_lines(std::string_view text, bool at_end) const {
  text = text.substr(0, cut_at_line_end(text, at_end).size);
  const size_t count = simd::count_line_ends(text);
  if (count <= most_records_) return {text.size(), static_cast<int64_t>(count)};
  size_t size = 0;
  for (size_t line = 0; line < most_records_; ++line) size = after_line_end(text, text.find_first_of("\r\n", size));
  return {size};
}

size_t Splitter::cut_before_last_start(std::string_view text) {
  while (!text.empty()) {
    text.remove_suffix(text.ends_with("\r\n") ? 2 : 1);
    const size_t start = text.find_last_of("\r\n") + 1;
    const std::string_view line = text.substr(start);
    if (starts_->test(line.substr(0, simd::valid_utf8_prefix(line)))) return start;
    text = text.substr(0, start);
  }
  return 0;
}

BlockCutter::Cut Splitter::cut_pieces(std::string_view text, bool at_end) {
  ends_.clear();
  size_t size = 0;
  while (size < text.size() && ends_.size() < most_records_) {
    const std::string_view rest = text.substr(size);
    const size_t length = plan_.newline.empty() ? ruler_.advance(rest, *plan_.width) : rest.find(plan_.newline);
    if (length == std::string_view::npos && !at_end) break;
    ends_.push_back(static_cast<uint32_t>(size + std::min(length, rest.size())));
    size = std::min(ends_.back() + plan_.newline.size(), text.size());
  }
  return {size, std::ssize(ends_)};
}

void Splitter::split(std::string_view text, size_t valid, std::vector<std::string_view>& records) {
  records.clear();
  if (plan_.has_line_ends()) {
    split_lines(text, records);
  } else {
    size_t start = 0;
    for (const uint32_t end : ends_) {
      records.push_back(text.substr(start, end - start));
      start = end + plan_.newline.size();
    }
  }
  std::string_view broken;
  for (; !records.empty() && records.back().end() > text.begin() + valid; records.pop_back()) broken = records.back();
  if (!starts_) return;
  join_continued_lines(records);
  if (!broken.empty() && !records.empty() && !starts_->test({broken.begin(), text.begin() + valid})) records.pop_back();
}

void Splitter::split_lines(std::string_view text, std::vector<std::string_view>& records) {
  masks_.resize(simd::mask_words(text.size()));
  simd::find_masks(text, "\r\n", masks_.data());
  ends_.resize(simd::count_bits(masks_.data(), masks_.size()) + simd::position_slack);
  size_t start = 0;
  for (const uint32_t end : std::span(ends_).first(simd::list_bits(masks_.data(), masks_.size(), ends_.data()))) {
    if (end < start) continue;
    records.emplace_back(text.data() + start, end - start);
    start = after_line_end(text, end);
  }
  if (start < text.size()) records.push_back(text.substr(start));
}

void Splitter::join_continued_lines(std::vector<std::string_view>& records) {
  size_t count = 0;
  for (const std::string_view line : records) {
    if (count == 0 || starts_->test(line))
      records[count++] = line;
    else if (!line.empty())
      records[count - 1] = {records[count - 1].begin(), line.end()};
  }
  records.resize(count);
}

}  // namespace tenon::formats::lines
