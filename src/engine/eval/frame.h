#pragma once

#include "plan/expression.h"
#include "values/gather.h"

namespace tenon::engine {

/// The names in scope for some rows, each with a column. It lives in an arena, in which all that is worked out for
/// these rows is allocated. A selection copies no column until that column is read.
class Frame {
 public:
  static Frame& make(Arena& arena, size_t size, uint32_t slot_count);

  Frame& select(RowNumbers rows) const { return select(arena_, rows); }
  Frame& select(Arena& arena, RowNumbers rows) const;
  /// The same rows, where names can be bound without changing this frame.
  Frame& view() const { return view(arena_); }
  Frame& view(Arena& arena) const;
  /// The same rows, with no names.
  Frame& with_same_tag(uint32_t slot_count) const;

  size_t size() const { return size_; }
  uint32_t slot_count() const { return slot_count_; }
  Arena& arena() const { return arena_; }

  /// Null for a slot that is not bound, or was left out because nothing reads it.
  const Column* find(plan::Slot slot) const { return find_entry(slot + 1); }
  void bind(plan::Slot slot, const Column* column) { entries_[slot + 1] = column; }

  /// What each row belongs to: in a flow its place in a source (see `tag_type`), and in a nested query the number of
  /// its outer row. Null if the rows have none.
  const Column* tag() const { return find_entry(0); }
  void set_tag(const Column* tag);

 private:
  friend class tenon::Arena;
  Frame(Arena& arena, size_t size, uint32_t slot_count);

  const Column* find_entry(size_t entry) const;

  Arena& arena_;
  size_t size_;
  uint32_t slot_count_;
  bool inherits_tag_ = true;
  bool inherits_names_ = true;
  const Column** entries_;
  const Frame* parent_ = nullptr;
  const uint32_t* parent_rows_ = nullptr;
};

}  // namespace tenon::engine
