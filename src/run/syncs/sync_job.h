#pragma once

#include <memory>

#include "formats/writer.h"
#include "sync/reconciler.h"

namespace tenon::run {

/// One sync between an opening and its commit. As a writer, it hands the flow's rows to the rules in their order.
class SyncJob final : public formats::Writer {
 public:
  /// `globals` is read only while the engine runs.
  SyncJob(const plan::Flow& flow, std::unique_ptr<sync::Target> target, std::string name, const sync::History& history,
          sync::Reconciler::FindSync find_sync, engine::Context* const& globals)
      : flow_(flow),
        target_(std::move(target)),
        reconciler_(flow_, *target_, std::move(name), history, std::move(find_sync)),
        globals_(globals) {}

  std::unique_ptr<formats::BlockWriter> make_block_writer() override { return std::make_unique<Block>(*this); }
  void finish() override {}
  bool refuses_rows() const override { return true; }

  bool is_settled() const { return is_settled_; }
  void settle(bool has_leavers) {
    is_settled_ = true;
    reconciler_.settle(has_leavers, *globals_);
  }

  const plan::Flow& flow() const { return flow_; }
  sync::Target& target() { return *target_; }
  sync::Reconciler& reconciler() { return reconciler_; }

 private:
  class Block final : public formats::BlockWriter {
   public:
    explicit Block(SyncJob& job) : job_(job) {}

    void encode(const Column& rows, Arena&, Faults&) override { rows_ = &rows; }
    Faults write_or_refuse(bool) override { return job_.reconciler_.take(*rows_, *job_.globals_); }
    void write() override { throw std::logic_error("a sync may refuse any row"); }
    void discard() override {}

   private:
    SyncJob& job_;
    const Column* rows_ = nullptr;
  };

  /// A copy, since `dn_of` may ask after a rewritten program has gone.
  plan::Flow flow_;
  std::unique_ptr<sync::Target> target_;
  sync::Reconciler reconciler_;
  engine::Context* const& globals_;
  bool is_settled_ = false;
};

}  // namespace tenon::run
