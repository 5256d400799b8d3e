#include "connect/files/claims.h"

#include <fmt/format.h>
#include <filesystem>

#include "base/usage_error.h"

namespace tenon::connect {

void Claims::claim(const std::string& path) {
  std::error_code unresolved;
  const std::filesystem::path file = std::filesystem::weakly_canonical(std::filesystem::absolute(path), unresolved);
  const std::scoped_lock lock(mutex_);
  if (files_.insert(unresolved ? path : file.string()).second) return;
  throw usage_error(fmt::format("this run would write {} twice, and lose what was written first", path),
                    "give each target a file of its own, or write `union(…)` of the flows");
}

}  // namespace tenon::connect
