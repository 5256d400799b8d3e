#include "formats/cells.h"

#include <algorithm>

#include "values/value_reader.h"

namespace tenon::formats {

Cells::Cells() = default;
Cells::~Cells() = default;

void Cells::resize(uint32_t capacity) {
  states_.resize(capacity, State::missing);
  if (type_.is(Kind::List)) ranges_.resize(capacity);
  if (!type_.is_nested()) texts_.resize(capacity);
}

void Cells::forget_from(Slot first, Slot end) {
  const auto begin = states_.begin();
  if (type_.is(Kind::List)) {
    const auto opened = std::find(begin + first, begin + end, State::present);
    if (first == 0 || opened != begin + end) items_.truncate(first == 0 ? 0 : ranges_[opened - begin].begin);
  }
  std::fill(begin + first, begin + end, State::missing);
}

void SlotTable::grow() {
  capacity_ += capacity_ / 2 + 8;
  for (Cells* member : members_) member->resize(capacity_);
}

void SlotTable::truncate(uint32_t size) {
  if (size == size_) return;
  for (Cells* member : members_) member->forget_from(size, size_);
  size_ = size;
}

}  // namespace tenon::formats
