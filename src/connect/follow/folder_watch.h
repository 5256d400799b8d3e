#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/descriptor.h"

namespace tenon::connect {

/// What a file keeps when it is renamed. The time of its making tells apart two that had one inode in turn.
struct FileIdentity {
  uint64_t inode = 0;
  int64_t made_at = 0;

  auto operator<=>(const FileIdentity&) const = default;
};

struct FileStatus {
  FileIdentity identity;
  uint64_t size = 0;
  /// Nanoseconds since 1970.
  int64_t changed_at = 0;
  bool is_regular = false;

  double seconds_quiet() const;
};

/// Nothing if there is no such file.
std::optional<FileStatus> status_of(const std::string& path);
std::optional<FileStatus> status_of(const io::Descriptor& file);

/// The names that rotation may have given this one: app.log for app.log.1, app.log-20240101 and app.1.log.
std::vector<std::string> names_before_rotation(const std::string& path);

/// The original may itself have been renamed since.
bool is_rotation_of(const std::string& path, const std::string& original);

/// Lists folders, and notices when their files change.
class FolderWatch {
 public:
  FolderWatch();

  /// The paths in it, spelled with the folder as given. The folder is watched from then on.
  const std::vector<std::string>& list(const std::filesystem::path& folder);
  /// Readable after a change, until `clear`.
  int descriptor() const { return events_.number(); }
  void clear();

 private:
  struct Listing {
    std::optional<int64_t> changed_at;
    std::vector<std::string> paths;
  };

  io::Descriptor events_;
  std::map<std::filesystem::path, Listing> listings_;
};

}  // namespace tenon::connect
