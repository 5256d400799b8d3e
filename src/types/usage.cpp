#include "types/usage.h"

#include <utility>

namespace tenon {

Usage Usage::whole() {
  Usage usage = outline();
  usage.whole_ = true;
  return usage;
}

Usage Usage::outline() {
  Usage usage;
  usage.used_ = true;
  return usage;
}

Usage Usage::of_field(size_t index, Usage inner) {
  if (!inner.used_) return inner;
  Usage usage = outline();
  usage.fields_.resize(index + 1);
  usage.fields_[index] = std::move(inner);
  return usage;
}

const Usage& Usage::field(size_t index) const {
  static const Usage unused;
  if (whole_) return *this;
  return index < fields_.size() ? fields_[index] : unused;
}

void Usage::add(const Usage& other) {
  used_ |= other.used_;
  whole_ |= other.whole_;
  if (whole_) return fields_.clear();
  if (fields_.size() < other.fields_.size()) fields_.resize(other.fields_.size());
  for (size_t i = 0; i < other.fields_.size(); ++i) {
    if (other.fields_[i].used_) fields_[i].add(other.fields_[i]);
  }
}

}  // namespace tenon
