#pragma once

#include <memory>
#include <optional>

#include "engine/eval/candidates.h"
#include "engine/steps/operator.h"
#include "engine/steps/step_setting.h"
#include "engine/store/hash_index.h"
#include "engine/store/row_codec.h"
#include "engine/store/spool.h"

namespace tenon::engine {

/// The right input of a join, by key. If it does not fit, its rows go to partitions. No splitting helps with one key
/// that most of them have, so that key stays here, with its rows in a spool.
class RightRows final : public Sink {
 public:
  RightRows(const plan::Join& join, const Usage& usage, const StepSetting& setting, const Room& room);

  void push(Batch& batch, Worker& worker, bool last) override;
  void finish(Crew& crew) override;
  const bool& is_built() const { return built_; }

  bool has_partitions() const { return !partitions_->empty(); }
  /// Whether each key's rows, if it has any, are here and not in a partition.
  const uint8_t* are_here(Arena& arena, const HashKeys& keys) const { return held_->index.contains(arena, keys); }
  /// Gives one partition to the right input of another join.
  void feed(size_t partition, RightRows& other, Crew& crew) const;

  const Range* find(Arena& arena, const HashKeys& keys) const { return held_->index.find(arena, keys); }
  std::unique_ptr<Candidates> candidates(std::span<const Range> found) const;

  /// The rows that are here, in pieces of a handy size.
  struct Piece {
    size_t first;
    std::span<const char*> rows;
  };
  size_t size() const { return crowd_.rows() ? crowd_.rows() : held_->rows.size(); }
  size_t pieces() const;
  Piece piece(size_t number, Arena& arena) const;
  /// A record of `right_field`s.
  const Column& unpack(Arena& arena, std::span<const char*> rows) const;
  /// With the join's name bound.
  Batch batch_of(Arena& arena, std::span<const char*> rows) const;

  void release();

 private:
  struct Held {
    HashIndex index;
    Arena bytes;
    PageArray<const char*> rows;
  };

  HashKeys keys_of(Batch& batch) const;
  PackedRows pack(const Batch& batch, const Column* sequence) const;
  bool has_room_for(size_t rows) const;
  void hold(std::string_view row);
  void overflow();
  void route(const HashKeys& keys, PackedRows rows, Arena& arena);

  const plan::Join& join_;
  const StepSetting& setting_;
  Room room_;
  std::vector<const plan::Expr*> expressions_;
  /// The `right_field`s that are packed.
  std::vector<size_t> fields_;
  RowCodec codec_;

  RowCounter counter_;
  Turnstile turnstile_;
  std::unique_ptr<Held> held_ = std::make_unique<Held>();
  bool full_ = false;
  bool built_ = false;
  std::optional<Partitions> partitions_;
  SpillFile crowd_file_;
  Spool crowd_;
};

}  // namespace tenon::engine
