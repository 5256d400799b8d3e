#include "io/staged_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <atomic>
#include <chrono>

#include "io/system_write.h"

namespace tenon::io {
namespace {

namespace fs = std::filesystem;

constexpr int most_links = 40;

/// Unlike `canonical`, it also follows a link to a file that does not exist yet.
fs::path follow_links(const std::string& path) {
  fs::path place = path;
  for (int links = 0; links < most_links; ++links) {
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(place, not_a_link);
    if (not_a_link) return place;
    place = place.parent_path() / target;
  }
  fail_to_write(path, ELOOP);
}

fs::path nearest_folder(const fs::path& file) {
  fs::path folder = file.parent_path();
  while (!folder.empty() && ::access(folder.c_str(), F_OK) != 0 && errno == ENOENT) folder = folder.parent_path();
  return folder.empty() ? "." : folder;
}

/// Files that stay open leave half of the process's descriptors for other uses. It raises the limit if it may.
bool may_stay_open(int file) {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  if (static_cast<rlim_t>(file) < limit.rlim_cur / 2) return true;
  limit.rlim_cur = limit.rlim_max;
  return static_cast<rlim_t>(file) < limit.rlim_cur / 2 && ::setrlimit(RLIMIT_NOFILE, &limit) == 0;
}

std::string name_in_proc(int file) { return fmt::format("/proc/self/fd/{}", file); }

}  // namespace

StagedFile::StagedFile(std::string path)
    : path_(std::move(path)), destination_(follow_links(path_)), folder_(nearest_folder(destination_)) {
  if (!destination_.has_filename()) fail_to_write(path_, EISDIR);
  // A rename would replace even a file that is protected from writing.
  if (::access(destination_.c_str(), W_OK) != 0 && errno != ENOENT) fail_to_write(path_, errno);
  open_unnamed();
  if (!unnamed_.is_open()) create_named();
}

StagedFile::~StagedFile() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void StagedFile::open_unnamed() {
  Descriptor file(::open(folder_.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
  if (!file.is_open() || !may_stay_open(file.number())) return;
  if (::access(name_in_proc(file.number()).c_str(), F_OK) != 0) return;
  take_attributes(file.number());
  unnamed_ = std::move(file);
}

void StagedFile::create_named() {
  fs::path name = hidden_name();
  const mode_t mode = ::access(destination_.c_str(), F_OK) == 0 ? 0600 : 0666;
  const Descriptor file(::open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
  if (!file.is_open()) fail_to_write(path_, errno);
  temporary_ = std::move(name);
  take_attributes(file.number());
}

void StagedFile::take_attributes(int file) const {
  struct stat earlier {};
  if (::stat(destination_.c_str(), &earlier) != 0) return;
  // Only root may give a file away. Where even the group cannot be kept, ours must not gain its rights.
  if (::fchown(file, earlier.st_uid, earlier.st_gid) != 0 && ::fchown(file, -1, earlier.st_gid) != 0)
    earlier.st_mode &= ~S_IRWXG | (earlier.st_mode & S_IRWXO) << 3;
  ::fchmod(file, earlier.st_mode & ACCESSPERMS);
}

fs::path StagedFile::hidden_name() const {
  static std::atomic<uint64_t> serial = std::chrono::system_clock::now().time_since_epoch().count();
  return folder_ / fmt::format(".tenon-{}-{:x}.tmp", ::getpid(), serial++);
}

void StagedFile::write(std::string_view bytes) {
  if (unnamed_.is_open()) return write_fully(unnamed_.number(), bytes, path_);
  Descriptor file(::open(temporary_.c_str(), O_WRONLY | O_APPEND | O_NOFOLLOW | O_CLOEXEC));
  if (!file.is_open()) fail_to_write(path_, errno);
  write_fully(file.number(), bytes, path_);
  // A network file system may report a full disk only now.
  if (::close(file.release()) != 0) fail_to_write(path_, errno);
}

void StagedFile::commit() {
  std::error_code error;
  if (destination_.has_parent_path()) fs::create_directories(destination_.parent_path(), error);
  if (error) fail_to_write(path_, error.value());
  if (unnamed_.is_open()) {
    fs::path name = hidden_name();
    if (::linkat(AT_FDCWD, name_in_proc(unnamed_.number()).c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0)
      fail_to_write(path_, errno);
    temporary_ = std::move(name);
    if (::close(unnamed_.release()) != 0) fail_to_write(path_, errno);
  }
  if (::rename(temporary_.c_str(), destination_.c_str()) != 0) fail_to_write(path_, errno);
  temporary_.clear();
}

}  // namespace tenon::io
