#include "engine/store/spill_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <system_error>

#include "base/fault.h"
#include "engine/codes.h"

namespace tenon::engine {

SpillFile::~SpillFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

void SpillFile::open() {
  descriptor_ = ::open(room_.spill_folder().c_str(), O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor_ < 0 && errno == EOPNOTSUPP) {
    // NFS cannot make a file with no name.
    std::string path = room_.spill_folder() + "/tenon-XXXXXX";
    if ((descriptor_ = mkostemp(path.data(), O_CLOEXEC)) >= 0) unlink(path.c_str());
  }
  if (descriptor_ < 0) fail("make");
}

Extent SpillFile::append(std::string_view bytes) {
  std::unique_lock lock(mutex_);
  if (descriptor_ < 0) open();
  const Extent extent{std::exchange(size_, size_ + bytes.size()), bytes.size()};
  lock.unlock();
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count =
        pwrite(descriptor_, bytes.data() + done, bytes.size() - done, static_cast<off_t>(extent.offset + done));
    if (count < 0 && errno != EINTR) fail("write");
    done += static_cast<size_t>(std::max<ssize_t>(count, 0));
  }
  room_.count_spilled(bytes.size());
  return extent;
}

std::string_view SpillFile::read(Extent extent, Arena& arena) const {
  char* start = arena.allocate<char>(extent.size);
  for (size_t done = 0; done < extent.size;) {
    const ssize_t count =
        pread(descriptor_, start + done, extent.size - done, static_cast<off_t>(extent.offset + done));
    if (count == 0) errno = EIO;
    if (count <= 0 && errno != EINTR) fail("read");
    done += static_cast<size_t>(std::max<ssize_t>(count, 0));
  }
  return {start, extent.size};
}

void SpillFile::fail(std::string_view action) const {
  const std::string cause = std::generic_category().message(errno);
  Failure failure(codes::cannot_spill,
                  fmt::format("cannot {} a temporary file in {}: {}", action, room_.spill_folder(), cause));
  failure.hint = "set TMPDIR to a folder with more space, or raise --memory";
  throw failure;
}

}  // namespace tenon::engine
