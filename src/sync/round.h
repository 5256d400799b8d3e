#pragma once

#include "sync/drafter.h"
#include "sync/history.h"

namespace tenon::sync {

/// What the rounds of one run share.
struct Workbench {
  const plan::Sync& sync;
  uint32_t slot_count;
  Schema& schema;
  Entries& entries;
  Drafter& drafter;
  /// Of the last good run, and what this one changes in it.
  const History& history;
  History& news;
};

/// Rows of a sync's flow, each paired with an entry that no other has.
struct Round {
  const Column& rows;
  RowNumbers entries;
  /// A feed's `Insert`, `Update` or `Delete` for each row; otherwise null.
  const uint8_t* events = nullptr;
  /// These entries have no row, and the rows are null.
  bool is_of_leavers = false;
};

/// Binds what the rules see, runs them, and drafts the entries. A row with a fault changes nothing.
Faults play(const Workbench& bench, const Round& round, engine::Context& context, Arena& arena);

/// Appends the cells of a row's key. A part that is null adds none.
void append_key(const Schema& schema, const Column& rows, size_t row, std::vector<Cell>& key);

}  // namespace tenon::sync
