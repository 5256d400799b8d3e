#include "engine/store/spool.h"

namespace tenon::engine {

void Spool::flush() {
  extents_.push_back(file_->append(open_page_.view()));
  page_ends_.push_back(rows_);
  open_page_.clear();
}

void Spool::close() {
  if (!open_page_.empty()) flush();
  open_page_ = Buffer();
}

std::span<const char*> Spool::read(size_t page, Arena& arena) const {
  const bool on_disk = page < extents_.size();
  const std::string_view bytes = on_disk ? file_->read(extents_[page], arena) : open_page_.view();
  const char** rows = arena.allocate<const char*>((on_disk ? page_ends_[page] : rows_) - rows_before(page));
  size_t count = 0;
  for (const char* next = bytes.data(); next != bytes.end(); next = load_sized(next).end()) {
    rows[count++] = next + size_prefix;
  }
  return {rows, count};
}

Partitions::Partitions(const Room& room) : file_(room), shift_(64 - bits * (room.level() + 1)) {
  const size_t page_size = std::clamp<size_t>(room.bytes() / (8 * count), 8 << 10, 96 << 10);
  spools_.reserve(count);
  for (size_t i = 0; i < count; ++i) spools_.emplace_back(file_, page_size);
}

void Partitions::close() {
  for (Spool& spool : spools_) spool.close();
}

}  // namespace tenon::engine
