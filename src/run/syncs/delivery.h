#pragma once

#include <memory>

#include "run/syncs/syncs.h"
#include "sync/schema.h"

namespace tenon::run {

/// Writes a sync's changes as late as its target allows: a table's within the transaction, and a directory's, which
/// cannot be taken back, only when every other target is prepared.
class Delivery {
 public:
  Delivery(sync::Target& target, std::shared_ptr<sync::Changes> changes, SyncOutcome& outcome, bool keeps_changes);

  void prepare();
  void commit();

 private:
  void write();
  void count(sync::Change& change);

  sync::Target& target_;
  std::shared_ptr<sync::Changes> changes_;
  SyncOutcome& outcome_;
};

}  // namespace tenon::run
