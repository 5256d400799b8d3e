#pragma once

#include <vector>

#include "base/pages.h"

namespace tenon::engine {

template <class T>
struct PageAllocator {
  using value_type = T;

  PageAllocator() = default;
  template <class Other>
  PageAllocator(PageAllocator<Other>) {}

  T* allocate(size_t count) { return reinterpret_cast<T*>(allocate_pages(count * sizeof(T))); }
  void deallocate(T* items, size_t count) { free_pages(reinterpret_cast<char*>(items), count * sizeof(T)); }
  bool operator==(const PageAllocator&) const = default;
};

/// A vector that may grow large, and whose memory goes back to the system when it is freed.
template <class T>
using PageArray = std::vector<T, PageAllocator<T>>;

template <class T>
size_t bytes_of(const PageArray<T>& array) {
  return array.capacity() * sizeof(T);
}

}  // namespace tenon::engine
