#pragma once

#include <map>

#include "engine/engine.h"
#include "engine/steps/absent_fields.h"
#include "engine/steps/operator.h"
#include "engine/steps/tag.h"

namespace tenon::engine {

/// Reads a source once, for all that use it.
class SourceScan final : public Producer {
 public:
  SourceScan(const plan::Source& source, std::function<std::unique_ptr<formats::Reader>()> open, Warn warn,
             Places& places, size_t threads, bool is_endless);

  bool is_ready() const override { return !is_endless_; }
  bool waits() const override { return readers.waits(); }
  void produce(Crew& crew) override;

  bool is_endless() const { return is_endless_; }
  void open();
  /// One pass over what the source has for now.
  void scan(Crew& crew);

  uint64_t skipped() const { return skipped_; }

  FanOut readers;

 private:
  void hand_on(formats::BlockReader& block, Worker& worker);
  void warn_in_order(uint64_t block, std::vector<std::string> warnings);

  const plan::Source& source_;
  std::function<std::unique_ptr<formats::Reader>()> open_;
  Warn warn_;
  Places& places_;
  bool is_endless_;
  std::unique_ptr<formats::Reader> reader_;
  PerWorker<std::unique_ptr<formats::BlockReader>> blocks_;
  std::atomic<uint64_t> skipped_ = 0;
  AbsentFields absent_;

  std::mutex warning_mutex_;
  uint64_t blocks_warned_ = 0;
  std::map<uint64_t, std::vector<std::string>> early_warnings_;
};

}  // namespace tenon::engine
