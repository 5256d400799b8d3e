#include "sync/entries.h"

#include <fmt/format.h>
#include <xxhash.h>
#include <algorithm>

#include "sync/codes.h"

namespace tenon::sync {

std::string_view Entries::padded(std::string_view key) {
  padded_.clear();
  padded_.append(key);
  return padded_.view();
}

uint32_t Entries::find(std::string_view key) {
  key = padded(key);
  const uint64_t hash = XXH3_64bits(key.data(), key.size());
  uint32_t number = no_row;
  keys_.find({1, &hash, &key}, &number);
  return number == no_row ? no_row : entry_of_key_[number];
}

uint32_t Entries::add_key(std::string_view key, uint32_t entry) {
  key = padded(key);
  const uint64_t hash = XXH3_64bits(key.data(), key.size());
  uint32_t number = no_row;
  keys_.add({1, &hash, &key}, &number);
  if (number == entry_of_key_.size()) entry_of_key_.push_back(entry);
  return entry_of_key_[number];
}

uint32_t Entries::find_or_add(std::string_view key) {
  const uint32_t entry = add_key(key, size());
  if (entry == size()) entries_.emplace_back();
  return entry;
}

void Entries::add(std::string_view dn, std::span<const Cells> values) {
  packed_.clear();
  for (const Cells cells : values) pack_cells(cells, packed_);
  pack_cells({&dn, dn.empty() ? size_t{0} : 1}, packed_);
  const std::span key_values = values.first(schema_.key_count());
  const bool has_key = std::ranges::none_of(key_values, &Cells::empty);
  const auto entry = static_cast<uint32_t>(size());
  entries_.push_back({.stored = arena_.copy(packed_), .has_key = has_key});
  if (!has_key) return;
  // An entry with several values in its key answers to each.
  std::vector<size_t> choice(key_values.size() > 1 || key_values[0].size() > 1 ? key_values.size() : 0);
  for (size_t carry = 0; carry < key_values.size();) {
    key_.clear();
    for (const Cells cells : key_values) key_.push_back(cells[choice.empty() ? 0 : choice[key_.size()]]);
    schema_.make_key_form(key_, form_);
    const uint32_t holder = add_key(form_, entry);
    if (holder != entry && !entries_[holder].stored.empty()) {
      Image image(schema_.size());
      // A later search may give an entry again.
      if (!has_all_ && !dn.empty() && image.unpack(entries_[holder].stored).dn() == dn) return entries_.pop_back();
      const std::string others =
          dn.empty() ? "" : fmt::format(": {} and {}", image.unpack(entries_[holder].stored).dn(), dn);
      Failure failure(codes::repeated_target_key, fmt::format("{} has {} twice{}", changes_.target,
                                                              changes_.describe_key(image.unpack(packed_)), others));
      failure.hint = "a sync cannot tell which of them a row means; remove one, or add to the `key`";
      throw failure;
    }
    if (choice.empty()) return;
    for (carry = 0; carry < choice.size() && ++choice[carry] == key_values[carry].size(); ++carry) choice[carry] = 0;
  }
}

void Entries::read_all() {
  has_all_ = true;
  target_.read({schema_.attributes(), schema_.key_count()},
               [&](std::string_view dn, std::span<const Cells> values) { add(dn, values); });
}

void Entries::read_keys(Cells keys) {
  if (has_all_) return;
  const size_t width = schema_.key_count();
  const size_t known = size();
  std::vector<Cell> wanted;
  std::string form;
  for (size_t start = 0; start < keys.size(); start += width) {
    schema_.make_key_form(keys.subspan(start, width), form);
    if (find(form) == no_row) wanted.insert(wanted.end(), &keys[start], &keys[start] + width);
  }
  if (wanted.empty()) return;
  std::vector<Cell> key(width);
  target_.read({schema_.attributes(), width, wanted}, [&](std::string_view dn, std::span<const Cells> values) {
    if (std::ranges::any_of(values.first(width), &Cells::empty)) return;
    std::ranges::transform(values.first(width), key.begin(), &Cells::front);
    schema_.make_key_form(key, form);
    if (find(form) >= known) add(dn, values);
  });
}

uint64_t Entries::count_stored() {
  if (has_all_)
    return std::ranges::count_if(entries_, [](const Entry& entry) { return entry.has_key && !entry.stored.empty(); });
  uint64_t count = 0;
  target_.read(
      {schema_.attributes().first(schema_.key_count()), schema_.key_count()},
      [&](std::string_view, std::span<const Cells> key) { count += std::ranges::none_of(key, &Cells::empty); });
  return count;
}

std::string_view Entries::current(uint32_t number) const {
  const Entry& entry = entries_[number];
  return entry.draft == no_row ? entry.stored : drafts_[entry.draft].second.after;
}

Change& Entries::draft(uint32_t number) {
  Entry& entry = entries_[number];
  if (entry.draft == no_row) {
    entry.draft = drafts_.size();
    drafts_.emplace_back(number, Change{.rules = std::u16string(schema_.size() + 2, 0)});
  }
  return drafts_[entry.draft].second;
}

void Entries::drop_drafts() {
  for (const auto& [number, change] : drafts_) entries_[number].draft = no_row;
  drafts_.clear();
}

void Entries::take_drafts(std::deque<Change>& changes) {
  Image before(schema_.size());
  Image after(schema_.size());
  for (; !drafts_.empty(); drafts_.pop_front()) {
    auto& [number, change] = drafts_.front();
    entries_[number].draft = no_row;
    change.before = entries_[number].stored;
    before.unpack(change.before);
    after.unpack(change.after);
    bool differs = change.changes_parent;
    for (size_t place = 0; place <= schema_.size() && !differs; ++place)
      differs = !are_same_cells(before[place], after[place]);
    if (!differs) continue;
    change.recreates &= !change.before.empty() && !change.after.empty();
    if (change.recreates)
      changes.push_back({.before = std::exchange(change.before, {}),
                         .rules = std::u16string(change.rules.size(), 0),
                         .is_removal = true});
    change.is_removal &= !change.before.empty();
    changes.push_back(std::move(change));
  }
}

}  // namespace tenon::sync
