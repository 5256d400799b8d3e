#pragma once

#include <memory>

#include "engine/steps/batch_codec.h"
#include "engine/store/sorter.h"

namespace tenon::engine {

/// Takes rows in any order, and hands them on by the sequence in their tags.
class Reorder final : public Sink {
 public:
  Reorder(const Room& room, const BatchCodec& codec) : codec_(codec), sorter_(room) {}

  void push(Batch& batch, Worker& worker, bool last) override;
  /// Many partitions end here, so it hands nothing on until `drain`.
  void finish(Crew&) override {}
  void drain(Crew& crew, Operator& next);

 private:
  const BatchCodec& codec_;
  Sorter sorter_;
  std::atomic<uint64_t> arrivals_ = 0;
};

/// The rows that a join, group or `distinct` has no room for. They go to partitions by key, another operator of the
/// same kind works on each partition alone, and the results come back in the order of the input.
class Overflow {
 public:
  /// Runs one partition. The crew has a single worker.
  using Solve = std::function<void(size_t partition, const Room& room, Operator& results, Crew& crew)>;

  Overflow(const Room& room, const BatchCodec& input, const BatchCodec& output, Operator& next);

  /// Gives the rows their sequence, and takes the bad records. Batches come in order.
  void number(Batch& batch, Worker& worker);
  /// Takes the rows for which `stays` is 0, or none if it is null. Every batch of a pass must come here.
  void take(const Batch& batch, const uint8_t* stays, const uint64_t* hashes, Worker& worker, bool last);
  /// Where the results of numbered rows go.
  Operator& results() { return reorder_ ? *reorder_ : next_; }

  bool has_rows(size_t partition) const { return partitions_[partition].rows() > 0; }
  void feed(size_t partition, Operator& solver, Crew& crew) const;
  /// Hands on all results, but does not finish the next operator.
  void drain(Crew& crew, const Solve& solve);

 private:
  Room room_;
  const BatchCodec& input_;
  Operator& next_;
  Partitions partitions_;
  /// Rows from a partition have their sequence, and go to the `Reorder` of the first split.
  std::unique_ptr<Reorder> reorder_;
  int64_t numbered_ = 0;
  Turnstile turnstile_;
};

}  // namespace tenon::engine
