#include "base/arena.h"

#include <algorithm>
#include <bit>

#include "base/pages.h"

namespace tenon {

Arena::~Arena() { release(); }

char* Arena::grow(size_t bytes) {
  constexpr size_t smallest = 256;
  constexpr size_t largest_step = size_t{8} << 20;
  const size_t needed = bytes + padding + 1;
  const auto spare = chunks_.begin() + static_cast<ptrdiff_t>(used_chunks_);
  const auto fitting = std::find_if(spare, chunks_.end(), [&](Chunk chunk) { return chunk.size >= needed; });
  if (fitting != chunks_.end()) {
    std::iter_swap(spare, fitting);
  } else {
    // Steps of a quarter keep the unused part small; the slack lets a chunk serve a slightly larger block later.
    const size_t step = capacity_ < (size_t{1} << 20) ? capacity_ : capacity_ / 4;
    const size_t size = std::max(needed + needed / 8, std::bit_floor(std::clamp(step, smallest, largest_step)));
    const Chunk fresh{allocate_pages(size), size};
    capacity_ += size;
    if (spare == chunks_.end()) {
      chunks_.push_back(fresh);
    } else {
      // Every spare chunk is too small. Trading one in keeps ever larger requests from piling chunks up.
      capacity_ -= spare->size;
      free_pages(spare->start, spare->size);
      *spare = fresh;
    }
  }
  const Chunk chunk = chunks_[used_chunks_++];
  end_ = chunk.start + chunk.size - padding;
  return chunk.start;
}

void Arena::rewind(Mark mark) {
  used_chunks_ = mark.chunks;
  next_ = mark.next;
  end_ = used_chunks_ ? chunks_[used_chunks_ - 1].start + chunks_[used_chunks_ - 1].size - padding : nullptr;
}

void Arena::release() {
  for (const Chunk chunk : chunks_) free_pages(chunk.start, chunk.size);
  chunks_.clear();
  capacity_ = 0;
  reset();
}

}  // namespace tenon
