#pragma once

#include <string>
#include <vector>

#include "connect/follow/folder_watch.h"

/// Rotated files that were packed before all of them was read.
namespace tenon::connect {

struct Archive {
  std::string path;
  FileStatus status;
};

/// Those among the paths that are packed rotations of `original`, the newest first.
std::vector<Archive> find_archives(const std::vector<std::string>& paths, const std::string& original);
/// Of the content, if the file is packed. False too if it cannot be read.
bool file_starts_with(const std::string& path, std::string_view bytes);
/// A temporary file with no name that has the packed file's content and its time. `path` tells how it is packed.
io::Descriptor unpacked_copy(const io::Descriptor& packed, const std::string& path);

}  // namespace tenon::connect
