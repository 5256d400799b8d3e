#pragma once

#include <functional>
#include <memory>
#include <unordered_set>

#include "plan/program.h"
#include "sync/round.h"
#include "sync/unique_values.h"

namespace tenon::sync {

/// Works out what one run of a sync changes. It reads the target, and writes nothing.
class Reconciler {
 public:
  /// For `dn_of`: the reconciler of an earlier sync of this run, or null. It is asked only by `settle`.
  using FindSync = std::function<Reconciler*(const std::string& name)>;

  /// Unless the source is a feed, this reads the whole target. `name` stands for it in messages.
  Reconciler(const plan::Flow& flow, Target& target, std::string name, const History& history, FindSync find_sync);

  /// Takes the next rows of the flow, and gives the bad records among them, in order.
  Faults take(const Column& rows, engine::Context& context);
  /// After the last row. With `has_leavers`, the entries that no row had get their `delete` event.
  void settle(bool has_leavers, engine::Context& context);

  // After `settle`.
  const std::shared_ptr<Changes>& changes() const { return changes_; }
  /// What `changed` is to remember once the changes are written.
  const History& news() const { return news_; }
  Schema& schema() { return schema_; }
  /// The DN of the entry with that key after the run; empty if there is none.
  std::string_view name_of(Cell key);

 private:
  /// Rows with their entries, where a row that is not to be played has `no_row`.
  struct Block {
    const Column* rows;
    std::vector<uint32_t> entries;
    std::vector<uint8_t> events;
  };

  void answer_calls();
  std::string_view find_name(Cell key, std::span<const std::string> syncs);
  Block pair(const Column& rows, Faults& faults);
  bool read_event(const Column& events, uint32_t row, Block& block, Faults& faults) const;
  void play_block(const Block& block, engine::Context& context, Faults& faults);
  void play_leavers(engine::Context& context);
  /// False if they are as they were.
  bool note_names();
  /// By the forms of their DNs after the run. Throws if two have one.
  using Holders = std::unordered_map<std::string, uint32_t>;
  Holders find_holders();
  void find_new_parents(const Holders& holders);
  [[noreturn]] void fail(const Fault& fault, const std::string& entry) const;

  const plan::Flow& flow_;
  const plan::Sync& sync_;
  FindSync find_sync_;
  std::shared_ptr<Changes> changes_;
  Schema schema_;
  Entries entries_;
  Drafter drafter_;
  UniqueValues unique_;
  History news_;
  Workbench bench_;
  Arena scratch_;

  // `dn_of` looks ahead, so the rows are kept and played again until the names no longer change.
  std::vector<Block> kept_;
  Arena kept_rows_;
  /// For each entry, its DN after the last pass.
  std::vector<std::string> names_;
  /// In the first pass: the entries whose `dn_of` found nothing, so that their faults may not be real.
  std::unordered_set<uint32_t> guessers_;
  bool is_settling_ = false;
};

}  // namespace tenon::sync
