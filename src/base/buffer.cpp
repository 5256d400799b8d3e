#include "base/buffer.h"

#include <algorithm>

#include "base/pages.h"

namespace tenon {

Buffer::~Buffer() {
  if (data_) free_pages(data_, capacity_ + padding);
}

void Buffer::grow(size_t bytes) {
  Buffer larger;
  const size_t capacity = std::max({size_ + bytes + 1, capacity_ + capacity_ / 2, size_t{64}});
  larger.data_ = allocate_pages(capacity + padding);
  larger.capacity_ = capacity;
  larger.size_ = view().copy(larger.data_, size_);
  swap(larger);
}

}  // namespace tenon
