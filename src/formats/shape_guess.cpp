#include <algorithm>

#include "formats/type_guess.h"
#include "values/digits.h"

namespace tenon::formats {
namespace {

bool can_name_field(std::string_view key) {
  const auto is_unspellable = [](char byte) { return byte == '`' || static_cast<uint8_t>(byte) < ' '; };
  return !key.empty() && !key.starts_with("../") && std::ranges::none_of(key, is_unspellable);
}

}  // namespace

ShapeGuess& ShapeGuess::see_list() {
  if (!items_) items_ = std::make_unique<ShapeGuess>(style_);
  return *items_;
}

ShapeGuess::Member& ShapeGuess::member(std::string_view name) {
  if (next_member_ >= members_.size()) next_member_ = 0;
  if (members_.empty() || members_[next_member_].name != name) {
    auto found = positions_.find(name);
    if (found == positions_.end()) {
      found = positions_.emplace(name, members_.size()).first;
      members_.push_back({std::string(name), std::make_unique<ShapeGuess>(style_)});
    }
    next_member_ = found->second;
  }
  return members_[next_member_++];
}

ShapeGuess& ShapeGuess::see_field(std::string_view name) {
  constexpr size_t most_names = 20'000;
  if (style_ == Style::Json && members_.size() > most_names) merge_members_into_one();
  if (any_member_) return *any_member_;
  Member& seen = member(name);
  seen.repeats |= seen.count > 0 && seen.last_record == records_;
  seen.last_record = records_;
  ++seen.count;
  return *seen.guess;
}

void ShapeGuess::merge_members_into_one() {
  if (!any_member_) any_member_ = std::make_unique<ShapeGuess>(style_);
  for (const Member& each : members_) any_member_->merge(*each.guess);
  members_.clear();
  positions_.clear();
}

void ShapeGuess::merge(const ShapeGuess& other) {
  if (other.items_) see_list().merge(*other.items_);
  merge_all_but_items(other);
}

void ShapeGuess::merge_all_but_items(const ShapeGuess& other) {
  value_.merge(other.value_);
  records_ += other.records_;
  for (const Member& theirs : other.members_) {
    Member& ours = member(theirs.name);
    ours.count += theirs.count;
    ours.repeats |= theirs.repeats;
    ours.guess->merge(*theirs.guess);
  }
  if (any_member_ || other.any_member_) merge_members_into_one();
  if (other.any_member_) any_member_->merge(*other.any_member_);
}

Type ShapeGuess::type() const { return style_ == Style::Json ? json_type(0) : markup_type(); }

bool ShapeGuess::keys_are_data() const {
  constexpr size_t many = 100;
  constexpr uint64_t rare = 20;
  if (members_.size() < many) return false;
  uint64_t occurrences = 0;
  for (const Member& each : members_) occurrences += each.count;
  const auto is_id = [](const Member& each) { return std::ranges::any_of(each.name, is_digit); };
  const bool each_in_few_records = occurrences * rare < records_ * members_.size();
  const auto holds_record = [](const Member& each) { return each.guess->records_ > 0; };
  return each_in_few_records || (std::ranges::all_of(members_, is_id) && std::ranges::all_of(members_, holds_record));
}

Type ShapeGuess::json_type(int depth) const {
  constexpr int deepest_useful_shape = 32;
  if (depth > deepest_useful_shape) return Kind::Json;
  if (!value_.empty() + (items_ != nullptr) + (records_ > 0) > 1) return Kind::Json;
  if (items_) return Type::list(items_->json_type(depth + 1));
  if (records_ == 0) return value_.type(Kind::Json);
  if (any_member_) return Type::keyed(any_member_->json_type(depth + 1));
  if (members_.empty() || std::ranges::any_of(members_, &Member::repeats)) return Kind::Json;
  if (keys_are_data() || !std::ranges::all_of(members_, can_name_field, &Member::name)) {
    ShapeGuess any(style_);
    for (const Member& each : members_) any.merge(*each.guess);
    return Type::keyed(any.json_type(depth + 1));
  }
  std::vector<Field> fields;
  for (const Member& each : members_) fields.push_back({each.name, each.guess->json_type(depth + 1)});
  return Type::record(std::move(fields));
}

Type ShapeGuess::markup_type() const {
  if (members_.empty()) return items_ ? Type::list(items_->type()) : value_.type();
  std::vector<Field> fields;
  for (const Member& each : members_) {
    fields.push_back({each.name, each.repeats ? Type::list(each.guess->type()) : each.guess->type()});
  }
  if (!value_.empty()) fields.push_back({"#text", value_.type()});
  return Type::record(std::move(fields));
}

}  // namespace tenon::formats
