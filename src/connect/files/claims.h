#pragma once

#include <mutex>
#include <set>
#include <string>

namespace tenon::connect {

/// The files that a run writes. Two targets with one file would lose the rows of the first.
class Claims {
 public:
  /// Throws a usage error if the file is already claimed, by whatever path.
  void claim(const std::string& path);

 private:
  std::mutex mutex_;
  std::set<std::string> files_;
};

}  // namespace tenon::connect
