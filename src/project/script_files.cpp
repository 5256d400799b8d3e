#include "project/script_files.h"

#include <fmt/format.h>
#include <algorithm>
#include <cstdio>
#include <memory>

#include "base/codes.h"
#include "base/fault.h"

namespace tenon::project {
namespace fs = std::filesystem;
namespace {

void collect(const fs::path& folder, ScriptFiles& found) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const fs::path& path = entry->path();
    std::error_code ignored;
    if (path.filename().native().starts_with('.')) continue;
    if (entry->is_directory(ignored)) {
      if (!entry->is_symlink(ignored)) collect(path, found);
    } else if (path.native().ends_with(".tenon") && !entry->is_other(ignored)) {
      found.paths.push_back(path);
    }
  }
  if (error && error != std::errc::no_such_file_or_directory && error != std::errc::not_a_directory) {
    found.unreadable_folders.emplace_back(folder, error);
  }
}

}  // namespace

fs::path settled_path(const fs::path& file) {
  std::error_code error;
  const fs::path absolute = fs::absolute(file.empty() ? "." : file, error);
  const bool is_folder = fs::is_directory(absolute, error);
  const fs::path folder = fs::weakly_canonical(is_folder ? absolute : absolute.parent_path(), error);
  if (error) return absolute.lexically_normal();
  return is_folder ? folder : folder / absolute.filename();
}

ScriptFiles find_scripts(const fs::path& folder) {
  ScriptFiles found;
  collect(folder, found);
  std::ranges::sort(found.paths, {}, &fs::path::native);
  return found;
}

std::string read_script(const fs::path& file, const std::string& shown) {
  constexpr size_t largest = size_t{64} << 20;
  const auto cannot_read = [&] {
    return Failure(codes::cannot_read,
                   fmt::format("cannot read {}: {}", shown, std::generic_category().message(errno)));
  };
  const std::unique_ptr<FILE, int (*)(FILE*)> stream(std::fopen(file.c_str(), "rbe"), &std::fclose);
  if (!stream) throw cannot_read();
  std::string text;
  char block[16384];
  while (const size_t size = std::fread(block, 1, sizeof block, stream.get())) {
    text.append(block, size);
    if (text.size() > largest) {
      throw Failure(codes::limit_exceeded, fmt::format("{} is over the limit of 64 MiB", shown));
    }
  }
  if (std::ferror(stream.get())) throw cannot_read();
  return text;
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const std::string& inner = path.native();
  const std::string& outer = folder.native();
  return inner.starts_with(outer) &&
         (inner.size() == outer.size() || outer.ends_with('/') || inner[outer.size()] == '/');
}

}  // namespace tenon::project
