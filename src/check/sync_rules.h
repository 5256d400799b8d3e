#pragma once

#include "check/sync_attributes.h"

namespace tenon::check {

/// The sync that a frame belongs to.
struct SyncScope {
  const Node& node;
  plan::Sync& sync;
  SyncAttributes& attributes;
  /// The slots below this are bound before the rules.
  plan::Slot first_rule_slot = plan::no_slot;
};

plan::Sync::Rule check_rule(Frame& frame, const Node& rule);

// The functions that exist only in a sync.
Expr check_changed(Frame& frame, const Node& call);
Expr check_unique(Frame& frame, const Node& call);
Expr check_dn_of(Frame& frame, const Node& call);

}  // namespace tenon::check
