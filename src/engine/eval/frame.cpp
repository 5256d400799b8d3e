#include "engine/eval/frame.h"

namespace tenon::engine {

Frame::Frame(Arena& arena, size_t size, uint32_t slot_count)
    : arena_(arena), size_(size), slot_count_(slot_count), entries_(arena.zeros<const Column*>(slot_count + 1)) {}

Frame& Frame::make(Arena& arena, size_t size, uint32_t slot_count) {
  return arena.make<Frame>(arena, size, slot_count);
}

Frame& Frame::select(Arena& arena, RowNumbers rows) const {
  Frame& frame = make(arena, rows.size(), slot_count_);
  frame.parent_ = this;
  frame.parent_rows_ = rows.data();
  return frame;
}

Frame& Frame::view(Arena& arena) const {
  Frame& frame = make(arena, size_, slot_count_);
  frame.parent_ = this;
  return frame;
}

Frame& Frame::with_same_tag(uint32_t slot_count) const {
  Frame& frame = make(arena_, size_, slot_count);
  frame.parent_ = this;
  frame.inherits_names_ = false;
  return frame;
}

void Frame::set_tag(const Column* tag) {
  entries_[0] = tag;
  inherits_tag_ = false;
}

const Column* Frame::find_entry(size_t entry) const {
  if (entries_[entry] || !parent_ || !(entry == 0 ? inherits_tag_ : inherits_names_)) return entries_[entry];
  const Column* column = parent_->find_entry(entry);
  if (column && (parent_rows_ || size_ == 0)) column = &gather(arena_, *column, {parent_rows_, size_});
  return entries_[entry] = column;
}

}  // namespace tenon::engine
