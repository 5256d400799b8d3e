#include "formats/json/row_finder.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/codes.h"
#include "formats/field_above.h"
#include "simd/scan.h"

namespace tenon::formats::json {

std::vector<std::string> each_path(const Options& options) {
  const std::string each = options.text("each").value_or("");
  std::vector<std::string> keys;
  for (size_t begin = 0, end = 0; begin < each.size(); begin = end + 1) {
    end = std::min(each.find('/', begin), each.size());
    if (end > begin) keys.push_back(each.substr(begin, end - begin));
  }
  return keys;
}

RowFinder::RowFinder(const Spec& spec) : each_(spec.options.text("each")), path_(each_path(spec.options)) {
  for (size_t i = 0; spec.row.is(Kind::Record) && i < spec.row.fields().size(); ++i) {
    const FieldAbove field(spec.row.fields()[i].name);
    if (field.levels) aboves_.push_back({i, static_cast<int>(path_.size() - field.levels), std::string(field.name)});
  }
}

void RowFinder::restart() {
  cursor_.restart();
  frames_.clear();
  next_above_ = nullptr;
}

size_t RowFinder::find(std::string_view text, bool at_end, Found& found) {
  const char next = terminate(text);
  const size_t size = find_in_terminated(text, at_end, found);
  terminate(text, next);
  return size;
}

size_t RowFinder::find_in_terminated(std::string_view text, bool at_end, Found& found) {
  found.pieces.clear();
  found.failure.reset();
  for (Above& above : aboves_) above.is_announced = false;
  cursor_.resume(text, at_end);
  while (!found.failure) {
    switch (cursor_.next()) {
      case Cursor::Step::Key:
        see_key(found);
        break;
      case Cursor::Step::Value:
        see_value(found);
        break;
      case Cursor::Step::Close:
        may_lack_path_ |= frames_.back().excuses_path;
        frames_.pop_back();
        break;
      case Cursor::Step::Failed:
        found.failure = cursor_.failure();
        found.failure_at = cursor_.problem_at();
        break;
      case Cursor::Step::Starved:
        return static_cast<size_t>(cursor_.consumed() - text.begin());
      case Cursor::Step::End:
        return text.size();
    }
  }
  return text.size();
}

void RowFinder::see_key(Found& found) {
  constexpr size_t most_keys_named = 12;
  Frame& object = frames_.back();
  object.excuses_path = false;
  next_level_ = off_path;
  if (object.level == off_path) return;
  const std::string_view key = cursor_.key();
  if (key == path_[object.level]) next_level_ = object.level + 1;
  if (!has_found_path_ && object.level == deepest_level_ && keys_at_deepest_.size() < most_keys_named &&
      std::ranges::count(keys_at_deepest_, quote_value(key)) == 0) {
    keys_at_deepest_.push_back(quote_value(key));
  }
  for (Above& above : aboves_) {
    if (above.level != object.level || above.name != key) continue;
    next_above_ = &above;
    if (runs_ == object.runs_before && !above.value) return;
    found.failure.emplace(codes::malformed_file,
                          above.value ? fmt::format("the key {} occurs twice", quote_value(key))
                                      : fmt::format("{} comes after the rows that read it", quote_value(key)));
    if (!above.value)
      found.failure->hint = "shorten `each:`, declare the rows as a list, and flatten it with a second `from`";
    found.failure_at = cursor_.consumed();
  }
}

void RowFinder::see_value(Found& found) {
  if (next_above_) return take_above(*next_above_);
  const char first = *cursor_.at();
  const int level = frames_.empty() ? 0 : cursor_.in_array() ? frames_.back().level : next_level_;
  if (!frames_.empty()) frames_.back().excuses_path = false;
  if (level == std::ssize(path_)) {
    has_found_path_ = true;
    if (cursor_.in_array()) return add_rows(cursor_.take_items(), found);
    if (first == '[' && each_ != "") return enter(level);
    if (first != 'n' || path_.empty()) return add_rows(cursor_.take(), found);
  }
  if ((first | 0x20) == '{') return enter(level);
  may_lack_path_ |= first == 'n' && level != off_path && level + 1 == std::ssize(path_);
  cursor_.take();
}

void RowFinder::enter(int level) {
  if (level > deepest_level_) {
    deepest_level_ = level;
    keys_at_deepest_.clear();
  }
  for (Above& above : aboves_) {
    if (above.level != level) continue;
    above.value.reset();
    above.is_announced = false;
  }
  const bool may_be_empty = level != off_path && (*cursor_.at() == '[' || level + 1 == std::ssize(path_));
  frames_.push_back({.level = level, .excuses_path = may_be_empty, .runs_before = runs_});
  cursor_.enter();
}

void RowFinder::take_above(Above& above) {
  const std::optional<std::string_view> json = cursor_.take();
  if (!json) return;
  next_above_ = nullptr;
  // The block that holds it reports the encoding.
  if (simd::valid_utf8_prefix(*json) < json->size()) return;
  above.value = std::make_shared<std::string>(std::string(*json).append(padding, '\0'));
  above.is_announced = false;
}

void RowFinder::add_rows(std::optional<std::string_view> rows, Found& found) {
  if (!rows) return;
  for (Above& above : aboves_) {
    if (!std::exchange(above.is_announced, true)) found.pieces.push_back({.field = above.field, .above = above.value});
  }
  found.pieces.push_back({.rows = *rows, .depth = cursor_.depth()});
  ++runs_;
}

std::optional<Failure> RowFinder::missing_path() const {
  if (has_found_path_ || may_lack_path_) return std::nullopt;
  Failure failure(codes::not_in_file, fmt::format("`each: {}` never occurs", quote_value(each_.value_or(""))));
  if (!keys_at_deepest_.empty()) {
    failure.hint = fmt::format("in place of {} the file has {}", quote_value(path_[deepest_level_]),
                               fmt::join(keys_at_deepest_, ", "));
  }
  return failure;
}

}  // namespace tenon::formats::json
