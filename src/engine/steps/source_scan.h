#pragma once

#include <map>

#include "engine/engine.h"
#include "engine/steps/operator.h"
#include "engine/steps/tag.h"

namespace tenon::engine {

/// Reads a source once, for all that use it.
class SourceScan final : public Producer {
 public:
  SourceScan(const plan::Source& source, std::function<std::unique_ptr<formats::Reader>()> open, Endpoints& endpoints,
             Places& places, size_t threads);

  bool is_ready() const override { return true; }
  bool waits() const override { return readers.waits(); }
  void produce(Crew& crew) override;

  uint64_t skipped() const { return skipped_; }

  FanOut readers;

 private:
  void scan(Crew& crew);
  void hand_on(formats::BlockReader& block, Worker& worker);
  void warn_in_order(uint64_t block, std::vector<std::string> warnings);

  const plan::Source& source_;
  std::function<std::unique_ptr<formats::Reader>()> open_;
  Endpoints& endpoints_;
  Places& places_;
  size_t threads_;
  std::atomic<uint64_t> skipped_ = 0;

  std::mutex warning_mutex_;
  uint64_t blocks_warned_ = 0;
  std::map<uint64_t, std::vector<std::string>> early_warnings_;
};

}  // namespace tenon::engine
