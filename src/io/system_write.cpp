#include "io/system_write.h"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <system_error>

#include "base/codes.h"
#include "base/fault.h"

namespace tenon::io {

void fail_to_write(const std::string& path, int error) {
  throw Failure(codes::cannot_write, fmt::format("cannot write {}: {}", path == "-" ? "standard output" : path,
                                                 std::generic_category().message(error)));
}

void write_fully(int file, std::string_view bytes, const std::string& path) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {
      pollfd wanted{.fd = file, .events = POLLOUT};
      ::poll(&wanted, 1, -1);
    } else if (errno != EINTR) {
      fail_to_write(path, errno);
    }
  }
}

}  // namespace tenon::io
