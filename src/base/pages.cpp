#include "base/pages.h"

#include <sys/mman.h>
#include <new>

namespace tenon {
namespace {

constexpr size_t mapped_from = size_t{128} << 10;
constexpr size_t huge_page = size_t{2} << 20;

}  // namespace

char* allocate_pages(size_t bytes) {
  if (bytes < mapped_from) return static_cast<char*>(::operator new(bytes));
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  if (bytes >= huge_page) madvise(start, bytes, MADV_HUGEPAGE);
  return static_cast<char*>(start);
}

void free_pages(char* start, size_t bytes) {
  if (bytes < mapped_from) {
    ::operator delete(start);
  } else {
    munmap(start, bytes);
  }
}

}  // namespace tenon
