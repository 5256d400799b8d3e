#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace tenon::ide::canvas {

/// The folder that the designer works in, and outside which it opens and saves nothing.
class Folder {
 public:
  /// Throws a usage error if it is no folder.
  explicit Folder(const std::filesystem::path& root);

  const std::filesystem::path& root() const { return root_; }
  /// Whether the path, which need not exist, lies within once its links are followed. With a `*`, all matches must.
  bool holds(const std::filesystem::path& path) const;
  /// Makes a path from the page absolute. Refuses one that leads outside, or into a hidden folder.
  std::filesystem::path resolve(const std::string& relative) const;
  std::string relative(const std::filesystem::path& path) const;

  struct Survey {
    std::vector<std::filesystem::path> files;  ///< Sorted, and none hidden.
    uint64_t fingerprint = 0;                  ///< Differs once a file has changed, come or gone.
  };
  Survey survey() const;

  /// Writes a new file, under the first free name like this one.
  std::filesystem::path store(const std::string& relative, std::string_view bytes) const;

 private:
  std::filesystem::path root_;
};

}  // namespace tenon::ide::canvas
