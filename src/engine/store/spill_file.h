#pragma once

#include <mutex>
#include <string_view>

#include "base/arena.h"
#include "engine/store/room.h"

namespace tenon::engine {

struct Extent {
  uint64_t offset = 0;
  size_t size = 0;
};

/// A file with no name, which only this process can reach and which goes when it does. It is made on the first write.
/// Many threads may use it at once.
class SpillFile {
 public:
  explicit SpillFile(const Room& room) : room_(room) {}
  SpillFile(const SpillFile&) = delete;
  ~SpillFile();

  Extent append(std::string_view bytes);
  std::string_view read(Extent extent, Arena& arena) const;

 private:
  void open();
  [[noreturn]] void fail(std::string_view action) const;

  Room room_;
  std::mutex mutex_;
  int descriptor_ = -1;
  uint64_t size_ = 0;
};

}  // namespace tenon::engine
