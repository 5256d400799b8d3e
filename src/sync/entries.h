#pragma once

#include <deque>
#include <functional>

#include "base/buffer.h"
#include "engine/store/key_table.h"
#include "sync/changes.h"
#include "sync/schema.h"

namespace tenon::sync {

/// The target's entries, and those that rows ask for, each under a number, with what the rules have made of them.
class Entries {
 public:
  struct Entry {
    /// A packed image; empty if the target lacks it.
    std::string_view stored;
    uint32_t draft = no_row;
    bool has_key = true;
    bool has_row = false;
  };

  Entries(Target& target, const Schema& schema, const Changes& changes)
      : target_(target), schema_(schema), changes_(changes) {}

  void read_all();
  /// Reads the entries with these keys, of those that have not been asked for.
  void read_keys(Cells keys);
  /// Of those with a key. It asks the target, unless all have been read.
  uint64_t count_stored();

  size_t size() const { return entries_.size(); }
  Entry& operator[](uint32_t number) { return entries_[number]; }
  /// By the form of a key; `no_row` if there is none.
  uint32_t find(std::string_view key);
  uint32_t find_or_add(std::string_view key);

  /// Packed, after the rules so far. It lasts until the entry's draft changes.
  std::string_view current(uint32_t number) const;
  /// Made if need be. Its `before` is not filled in, and `recreates` says that the entry was deleted on the way.
  Change& draft(uint32_t number);
  /// Undoes all rules.
  void drop_drafts();
  /// Moves the drafts that make a difference to `changes`, in the order in which they were begun.
  void take_drafts(std::deque<Change>& changes);

 private:
  void add(std::string_view dn, std::span<const Cells> values);
  /// The table reads past a key's end. The copy lasts until the next call.
  std::string_view padded(std::string_view key);
  /// Gives the entry that has the key from now on.
  uint32_t add_key(std::string_view key, uint32_t entry);

  Target& target_;
  const Schema& schema_;
  const Changes& changes_;
  bool has_all_ = false;
  Arena arena_;
  std::deque<Entry> entries_;
  engine::KeyTable keys_;
  std::vector<uint32_t> entry_of_key_;
  std::deque<std::pair<uint32_t, Change>> drafts_;
  std::string packed_;
  std::string form_;
  Buffer padded_;
  std::vector<Cell> key_;
};

}  // namespace tenon::sync
