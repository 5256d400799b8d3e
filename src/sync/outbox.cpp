#include "sync/outbox.h"

namespace tenon::sync {
namespace {

constexpr size_t writes_at_once = 8192;

std::vector<Cell> copy_of(Cells cells) { return {cells.begin(), cells.end()}; }

}  // namespace

void Outbox::add(Write write, const Image* keyed, Change* completed) {
  for (size_t part = 0; keyed && !schema_.is_directory() && part < schema_.key_count(); ++part)
    write.key.push_back((*keyed)[part][0]);
  write.dn = arena_.copy(write.dn);
  write.new_dn = arena_.copy(write.new_dn);
  writes_.push_back(std::move(write));
  completed_.push_back(completed);
  if (writes_.size() == writes_at_once) flush();
}

void Outbox::insert(Change& change) {
  Write write{.kind = Write::Kind::Insert, .dn = image_.unpack(change.after).dn()};
  for (uint32_t attribute = 0; attribute < schema_.size(); ++attribute) {
    const bool is_null_on_purpose = !schema_.is_directory() && change.rules[attribute];
    if (image_[attribute].empty() && !is_null_on_purpose) continue;
    write.modifications.push_back({Modification::Kind::Replace, attribute, copy_of(image_[attribute])});
  }
  add(std::move(write), &image_, &change);
}

void Outbox::remove(Change& change, std::string_view dn) {
  add({.kind = Write::Kind::Delete, .dn = dn}, &image_.unpack(change.before), &change);
}

std::vector<Modification> Outbox::differences(const Image& from, const Image& to) const {
  using enum Modification::Kind;
  std::vector<Modification> modifications;
  for (uint32_t attribute = 0; attribute < schema_.size(); ++attribute) {
    if (are_same_cells(from[attribute], to[attribute])) continue;
    std::vector<Cell> removed = cells_not_in(from[attribute], to[attribute]);
    if (removed.size() == from[attribute].size() || !schema_.has_equality(attribute)) {
      modifications.push_back({Replace, attribute, copy_of(to[attribute])});
      continue;
    }
    std::vector<Cell> added = cells_not_in(to[attribute], from[attribute]);
    if (!removed.empty()) modifications.push_back({Remove, attribute, std::move(removed)});
    if (!added.empty()) modifications.push_back({Add, attribute, std::move(added)});
  }
  return modifications;
}

void Outbox::modify(const Image& before, std::string_view dn, std::vector<Modification> modifications,
                    Change* completed) {
  if (!modifications.empty())
    add({.kind = Write::Kind::Modify, .dn = dn, .modifications = std::move(modifications)}, &before, completed);
}

void Outbox::rename(std::string_view dn, std::string_view new_dn, bool keeps_old_values, Change* completed) {
  add({.kind = Write::Kind::Rename, .dn = dn, .new_dn = new_dn, .keeps_old_values = keeps_old_values}, nullptr,
      completed);
}

void Outbox::flush() {
  if (writes_.empty()) return;
  send_(writes_, [&](size_t place) {
    if (completed_[place]) on_written_(*completed_[place]);
  });
  writes_.clear();
  completed_.clear();
  arena_.reset();
}

}  // namespace tenon::sync
