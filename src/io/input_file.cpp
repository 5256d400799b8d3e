#include "io/input_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <glob.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <system_error>

#include "base/codes.h"
#include "base/fault.h"
#include "io/descriptor.h"
#include "io/packing.h"

namespace tenon::io {
namespace {

constexpr int stop_check_milliseconds = 50;
constexpr int pipe_size = 1 << 20;

Failure cannot_read(const std::string& path, std::string_view reason) {
  return {codes::cannot_read, fmt::format("cannot read {}: {}", path == "-" ? "standard input" : path, reason)};
}

Failure cannot_read(const std::string& path, int error) {
  return cannot_read(path, std::generic_category().message(error));
}

class FileInput final : public Input {
 public:
  FileInput(const std::string& path, InputWatch watch)
      : path_(path),
        watch_(watch),
        // Without O_NONBLOCK, opening a FIFO would wait for its writer and could not be stopped.
        file_(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                          : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    struct stat status {};
    if (!file_.is_open() || ::fstat(file_.number(), &status) != 0) throw cannot_read(path, errno);
    if (S_ISDIR(status.st_mode)) throw cannot_read(path, "it is a folder");
    may_wait_ = !S_ISREG(status.st_mode);
    if (S_ISFIFO(status.st_mode)) ::fcntl(file_.number(), F_SETPIPE_SZ, pipe_size);
  }

  size_t read(char* into, size_t capacity) override {
    for (;;) {
      while (!ready(stop_check_milliseconds))
        if (watch_.stop && *watch_.stop) throw cannot_read(path_, "the run was stopped");
      const ssize_t count = ::read(file_.number(), into, capacity);
      if (count >= 0) {
        if (watch_.bytes_read) *watch_.bytes_read += count;
        return count;
      }
      if (errno != EINTR && errno != EAGAIN) throw cannot_read(path_, errno);
    }
  }

  bool ready(int milliseconds) override {
    pollfd wanted{.fd = file_.number(), .events = POLLIN};
    return !may_wait_ || ::poll(&wanted, 1, milliseconds) > 0;
  }

 private:
  std::string path_;
  InputWatch watch_;
  Descriptor file_;
  bool may_wait_ = false;
};

/// Only `*` is special in a path.
std::string glob_pattern(const std::string& path) {
  std::string pattern;
  for (const char byte : path) {
    if (byte == '?' || byte == '[' || byte == '\\') pattern += '\\';
    pattern += byte;
  }
  return pattern;
}

}  // namespace

std::unique_ptr<Input> open_input(const std::string& path, InputWatch watch) {
  auto file = std::make_unique<FileInput>(path, watch);
  if (const Packing* packing = packing_of(path)) return unpack(std::move(file), *packing, path);
  return file;
}

bool path_matches(const std::string& path, const std::string& other) {
  return ::fnmatch(glob_pattern(path).c_str(), other.c_str(), FNM_PATHNAME | FNM_PERIOD) == 0;
}

std::vector<std::string> expand_path(const std::string& path) {
  std::vector<std::string> paths = matching_paths(path);
  if (paths.empty()) throw cannot_read(path, "no file matches");
  return paths;
}

std::vector<std::string> matching_paths(const std::string& path) {
  if (!path.contains('*')) return {path};
  const std::string pattern = glob_pattern(path);
  glob_t found{};
  const auto stops_search = [](const char*, int error) -> int { return error != ENOENT && error != ENOTDIR; };
  const int outcome = ::glob(pattern.c_str(), GLOB_NOSORT | GLOB_MARK, stops_search, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  ::globfree(&found);
  if (outcome != 0 && outcome != GLOB_NOMATCH) throw cannot_read(path, "a folder cannot be listed");
  std::erase_if(paths, [](const std::string& match) { return match.ends_with('/'); });
  std::ranges::sort(paths);
  return paths;
}

}  // namespace tenon::io
