#pragma once

#include <optional>

#include "engine/steps/aggregate.h"
#include "engine/steps/batch_codec.h"
#include "engine/steps/step_setting.h"
#include "engine/store/key_table.h"
#include "engine/store/sorter.h"

namespace tenon::engine {

/// The groups whose keys and aggregates are in memory. Their lists go through a sort, which may spill.
class GroupTable {
 public:
  /// One batch on its way into the table.
  struct Arrival {
    Batch& batch;
    std::span<const Column*> key_columns;
    HashKeys keys;
    std::vector<Aggregate::Values> values;
    uint32_t* groups = nullptr;
    uint64_t first_number = 0;
    /// Absent if every row has found its group.
    const uint8_t* placed = nullptr;
  };

  GroupTable(const plan::Group& group, const StepSetting& setting, const Room& room);

  Arrival prepare(Batch& batch, std::span<const Column*> key_columns) const;
  /// Batches come in order. Once the table is full it takes no new key.
  void place(Arrival& arrival);
  void collect(const Arrival& arrival, Worker& worker);

  bool is_full() const { return full_; }
  /// One pass over the groups, in order of first appearance.
  void emit(Crew& crew, Operator& next);

  size_t size() const { return table_.size(); }
  /// For a table whose room is unlimited.
  std::string signature() const;
  void save(SavedWriter& saved);
  void load(SavedReader& saved, Worker& worker);

 private:
  bool has_room_for(size_t keys) const;
  void remember_keys(const Arrival& arrival, size_t known);
  Frame& frame_of(size_t first, size_t count, Arena& arena) const;
  void bind_lists(Frame& groups, std::span<const SortEntry> entries) const;

  const plan::Group& group_;
  const StepSetting& setting_;
  std::vector<const plan::Group::Collected*> collected_;
  Room room_;
  /// The keys, and in a partition also the sequence of the group's first row.
  RowCodec key_codec_;
  RowCodec item_codec_;

  KeyTable table_;
  Arena key_bytes_;
  PageArray<const char*> key_rows_;
  std::vector<Aggregate> aggregates_;
  Sorter lists_;
  uint64_t rows_seen_ = 0;
  bool full_ = false;
};

}  // namespace tenon::engine
