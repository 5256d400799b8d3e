#pragma once

#include <filesystem>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

namespace tenon::project {

/// Absolute, with the links among its folders followed, so that a file has one path.
std::filesystem::path settled_path(const std::filesystem::path& file);

struct ScriptFiles {
  std::vector<std::filesystem::path> paths;  ///< Sorted.
  std::vector<std::pair<std::filesystem::path, std::error_code>> unreadable_folders;
};

/// Every `.tenon` file below the folder, outside hidden folders and links to folders. A missing folder has none.
ScriptFiles find_scripts(const std::filesystem::path& folder);

/// Throws a Failure that names the file as `shown`.
std::string read_script(const std::filesystem::path& file, const std::string& shown);

/// Whether the path is the folder or lies below it. Both are absolute and normal.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace tenon::project
