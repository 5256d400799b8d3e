#include "connect/files/recording.h"

#include <fcntl.h>
#include <cstdlib>

#include "io/system_write.h"

namespace tenon::connect {

Recording::Recording(std::string folder, size_t most_in_memory)
    : folder_(std::move(folder)), most_in_memory_(most_in_memory) {
  if (most_in_memory_ == 0) open_file();
}

void Recording::open_file() {
  std::string name = folder_ + "/tenon-XXXXXX";
  file_ = io::Descriptor(::mkostemp(name.data(), O_CLOEXEC));
  if (!file_.is_open() || ::unlink(name.c_str()) != 0) io::fail_to_write(describe_file(), errno);
}

void Recording::append(std::string_view bytes) {
  size_ += bytes.size();
  if (size_ <= most_in_memory_) {
    start_ += bytes;
    return;
  }
  if (!file_.is_open()) open_file();
  io::write_fully(file_.number(), bytes, describe_file());
}

size_t Recording::read(char* into, size_t capacity, size_t offset) const {
  if (offset < start_.size()) return start_.copy(into, capacity, offset);
  if (offset >= size_) return 0;
  const ssize_t count = ::pread(file_.number(), into, capacity, static_cast<off_t>(offset - start_.size()));
  if (count <= 0) io::fail_to_write(describe_file(), errno);
  return static_cast<size_t>(count);
}

}  // namespace tenon::connect
