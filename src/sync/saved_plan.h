#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sync/changes.h"
#include "sync/history.h"

namespace tenon::sync {

/// What `tenon plan -o` writes. It holds the values to be written, and nothing of a connection but a digest.
struct SavedPlan {
  struct Part {
    std::shared_ptr<Changes> changes;
    /// Stands for the server and the table or base.
    uint64_t target_digest = 0;
    History news;
  };

  /// Absolute paths.
  std::string script;
  std::string state_prefix;
  std::vector<Part> parts;
};

uint64_t digest_of(std::string_view text);

/// The file is readable only by its owner, and is replaced whole.
void save_plan(const SavedPlan& plan, const std::string& path);
/// Throws for a file that is no plan, is damaged, or is of a later version.
SavedPlan load_plan(const std::string& path);

/// Throws unless each entry that is to change is as it was when the changes were worked out.
void refuse_if_stale(const Changes& changes, Target& target);

}  // namespace tenon::sync
