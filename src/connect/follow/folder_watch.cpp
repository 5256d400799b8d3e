#include "connect/follow/folder_watch.h"

#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <algorithm>
#include <chrono>

namespace tenon::connect {
namespace {

namespace fs = std::filesystem;

int64_t nanoseconds_of(statx_timestamp time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; }

std::optional<FileStatus> ask(int folder, const char* path, int flags) {
  struct statx status {};
  if (::statx(folder, path, flags, STATX_BASIC_STATS | STATX_BTIME, &status) != 0) return std::nullopt;
  return FileStatus{{status.stx_ino, status.stx_mask & STATX_BTIME ? nanoseconds_of(status.stx_btime) : 0},
                    status.stx_size,
                    nanoseconds_of(status.stx_mtime),
                    S_ISREG(status.stx_mode)};
}

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

}  // namespace

double FileStatus::seconds_quiet() const {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration<double>(now - std::chrono::nanoseconds(changed_at)).count();
}

std::optional<FileStatus> status_of(const std::string& path) { return ask(AT_FDCWD, path.c_str(), 0); }
std::optional<FileStatus> status_of(const io::Descriptor& file) { return ask(file.number(), "", AT_EMPTY_PATH); }

std::vector<std::string> names_before_rotation(const std::string& path) {
  std::vector<std::string> names;
  const size_t name_start = path.rfind('/') + 1;
  const size_t extension = path.rfind('.');
  for (const size_t end : {path.size(), extension}) {
    if (end == std::string::npos) continue;
    for (size_t start = end;
         start-- > name_start + 1 && (is_digit(path[start]) || std::string_view("._-T").contains(path[start]));) {
      const bool starts_suffix =
          path[start] != 'T' && !is_digit(path[start]) && start + 1 < end && is_digit(path[start + 1]);
      if (starts_suffix) names.push_back(path.substr(0, start) + path.substr(end));
    }
  }
  return names;
}

bool is_rotation_of(const std::string& path, const std::string& original) {
  std::vector<std::string> names = names_before_rotation(original);
  names.push_back(original);
  return std::ranges::find_first_of(names, names_before_rotation(path)) != names.end();
}

// Where the system has no watch to spare, or the files are on another machine, the regular look still finds changes.
FolderWatch::FolderWatch() : events_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {}

const std::vector<std::string>& FolderWatch::list(const fs::path& folder) {
  Listing& listing = listings_[folder];
  const fs::path place = folder.empty() ? "." : folder;
  const std::optional<FileStatus> status = status_of(place);
  if (status && listing.changed_at == status->changed_at) return listing.paths;
  ::inotify_add_watch(events_.number(), place.c_str(), IN_MODIFY | IN_CREATE | IN_MOVE | IN_DELETE);
  // Times are coarse, so a second change can leave a fresh one as it is.
  listing = {status && status->seconds_quiet() > 0.05 ? std::optional(status->changed_at) : std::nullopt};
  std::error_code missing;
  for (fs::directory_iterator entry(place, missing); entry != fs::directory_iterator(); entry.increment(missing)) {
    listing.paths.push_back(folder / entry->path().filename());
  }
  return listing.paths;
}

void FolderWatch::clear() {
  char events[4096];
  while (::read(events_.number(), events, sizeof events) > 0) {
  }
}

}  // namespace tenon::connect
