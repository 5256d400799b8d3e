#pragma once

#include <memory>
#include <optional>

#include "engine/steps/flow_tally.h"
#include "engine/steps/operator.h"

namespace tenon::engine {

/// A flow's `into` or `rejects into`.
class TargetWriter {
 public:
  TargetWriter(const plan::Target& target, formats::Writer& writer, int64_t now, size_t threads)
      : target_(target), writer_(writer), now_(now), blocks_(threads) {}

  const Column& fit(const Column& rows, Arena& arena, Faults& faults) const;
  formats::BlockWriter& block(Worker& worker);
  bool may_reject_rows() const { return writer_.may_reject_rows(); }
  bool refuses_rows() const { return writer_.refuses_rows(); }

 private:
  const plan::Target& target_;
  formats::Writer& writer_;
  int64_t now_;
  PerWorker<std::unique_ptr<formats::BlockWriter>> blocks_;
};

/// Writes a flow's rows and rejects in order, and hands the good rows to the flows that read it. With neither target
/// it hands on the bad records too, as if its steps stood in those flows.
class FlowEnd final : public Link {
 public:
  struct Targets {
    std::unique_ptr<TargetWriter> into;
    std::unique_ptr<TargetWriter> rejects;
    std::optional<uint64_t> max_rejects;
  };

  /// With an `into`, that is the last of the tally's steps.
  FlowEnd(Targets targets, FlowTally& tally, Places& places, Operator& next)
      : Link(next), targets_(std::move(targets)), tally_(tally), places_(places) {}

  void push(Batch& batch, Worker& worker, bool last) override;
  void finish(Crew& crew) override;
  const bool& is_finished() const { return is_finished_; }
  bool wants_more() const override { return targets_.into || next_.wants_more(); }

 private:
  /// One batch on its way out.
  struct Departure {
    Batch& batch;
    formats::BlockWriter* rows = nullptr;
    formats::BlockWriter* rejects = nullptr;
    /// What `rows` holds.
    const Column* encoded = nullptr;
    /// The bad record that stops the run, after the rows before it.
    std::optional<BadRecord> fatal;
  };

  void encode_rows(Departure& departure, Worker& worker);
  const Column& set_aside(Departure& departure, const Column& rows, Faults faults);
  void offer_rows(Departure& departure);
  void settle_bad_records(Departure& departure, Worker& worker);
  void encode_rejects(Departure& departure, Worker& worker);
  void count_rejects(const std::vector<BadRecord>& bad);

  Targets targets_;
  FlowTally& tally_;
  Places& places_;
  Turnstile turnstile_;
  bool is_finished_ = false;
};

}  // namespace tenon::engine
