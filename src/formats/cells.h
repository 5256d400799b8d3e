#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "values/column.h"

namespace tenon {
class ValueReader;
}

namespace tenon::formats {

/// A row of a block, or an item among those of all the block's lists in one place. A record's fields share its slot.
using Slot = uint32_t;

class Cells;

/// The slots that a row or list item shares with the fields of the records in it.
class SlotTable {
 public:
  /// Everything in a new slot is missing, and so reads as null.
  Slot add() {
    if (size_ == capacity_) [[unlikely]]
      grow();
    return size_++;
  }
  uint32_t size() const { return size_; }

 private:
  friend class Cells;
  friend class ShapeBuilder;

  void grow();
  void truncate(uint32_t size);

  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
  std::vector<Cells*> members_;
};

/// What a block holds for one place in a shape, still as text. A `ShapeBuilder` owns it, and its address is stable.
class Cells {
 public:
  Cells();
  ~Cells();

  const Type& type() const { return type_; }
  /// Such as "lines.sku", and "" for the row.
  const std::string& path() const { return path_; }
  /// If not, its values must still be given so that they are checked, but for those of `text` and `json` any text will
  /// do.
  bool used() const { return used_; }
  /// 2 for the row's field `../../Header`, and 0 for a field that is not above the row.
  uint32_t levels_above() const { return levels_above_; }
  /// The field's name without any `../`.
  std::string_view name() const { return name_; }

  /// Of a record, in the order of its type's fields.
  std::span<Cells> fields() { return {children_.get(), child_count_}; }
  /// Of a list.
  Cells& item() { return children_[0]; }

  /// Whether anything was given for this slot, null included. This is how a reader notices a repeated name.
  bool is_given(Slot slot) const { return states_[slot] != State::missing; }
  void set_null(Slot slot) { states_[slot] = State::null; }
  /// For a value that is not nested. The text is valid UTF-8, has `padding`, and lasts as long as the block.
  void set_text(Slot slot, std::string_view text) {
    states_[slot] = State::present;
    texts_[slot] = text;
  }
  /// Makes a record not null. It must be called for every record that is given fields, the row too.
  void open_record(Slot slot) { states_[slot] = State::present; }
  /// Makes a list empty instead of null.
  void open_list(Slot slot) {
    states_[slot] = State::present;
    ranges_[slot] = {items_.size(), 0};
  }
  /// Adds to a list, which it opens if need be, and gives the slot to fill in `item()`. Only the latest slot's list
  /// may grow.
  Slot add_item(Slot slot) {
    if (states_[slot] != State::present) open_list(slot);
    ++ranges_[slot].size;
    return items_.add();
  }

 private:
  friend class ShapeBuilder;
  friend class SlotTable;

  /// The lowest bit says null. Not a character type, so that a store to it aliases nothing else.
  enum class State : uint8_t { present = 0, missing = 1, null = 3 };

  void resize(uint32_t capacity);
  void forget_from(Slot first, Slot end);

  std::vector<State> states_;
  std::vector<std::string_view> texts_;
  std::vector<Range> ranges_;
  SlotTable items_;
  std::unique_ptr<Cells[]> children_;
  uint32_t child_count_ = 0;
  uint32_t levels_above_ = 0;
  bool used_ = false;
  Type type_;
  std::string name_;
  std::string path_;
  std::unique_ptr<ValueReader> reader_;
};

}  // namespace tenon::formats
