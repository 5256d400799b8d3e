#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/descriptor.h"

namespace tenon::io {

/// Bytes that one run leaves for the next, readable only by their owner. While this lives, no other run can use them.
class StateFile {
 public:
  /// Makes the folder, and throws if another run holds the lock. `version` is that of the caller's format.
  StateFile(std::string path, int version);

  /// Nothing if there is no file yet. Throws for one that is damaged or of a later version.
  std::optional<std::string> load() const;
  /// Replaces the file whole, and waits until that is on disk.
  void save(std::string_view bytes) const;
  /// Never waits for the disk, and leaves the file missing or damaged if it is cut off.
  void jot(std::string_view bytes) const;

  const std::string& path() const { return path_; }

 private:
  std::string path_;
  int version_;
  Descriptor lock_;
};

/// Replaces the file whole by one that only its owner can read, and waits until that is on disk.
void replace_privately(const std::string& path, std::string_view heading, std::string_view bytes);

/// Waits until a file's bytes, or a folder's names, are on disk.
void sync_to_disk(const std::string& path);

}  // namespace tenon::io
