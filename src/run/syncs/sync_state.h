#pragma once

#include <optional>
#include <string>

#include "io/state_file.h"
#include "sync/history.h"

namespace tenon::run {

/// What one sync keeps between runs. While this lives, no other run of that sync can start.
class SyncState {
 public:
  /// With no prefix it is empty, and takes no lock.
  SyncState(const std::string& state_prefix, const std::string& sync) {
    if (state_prefix.empty()) return;
    file_.emplace(state_prefix + ".sync." + sync, sync::History::version);
    history_ = sync::History(file_->load().value_or(""));
  }

  const sync::History& history() const { return history_; }

  /// Once the changes are committed.
  void remember(const sync::History& news) {
    if (news.empty() || !file_) return;
    history_.update(news);
    file_->save(history_.save());
  }

 private:
  std::optional<io::StateFile> file_;
  sync::History history_;
};

}  // namespace tenon::run
