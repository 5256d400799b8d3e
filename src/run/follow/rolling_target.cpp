#include "run/follow/rolling_target.h"

namespace tenon::run {

class RollingTarget::Blocks final : public formats::BlockWriter {
 public:
  Blocks(RollingTarget& target, std::unique_ptr<formats::BlockWriter>& current) : target_(target), current_(current) {}

  void encode(const Column& rows, Arena& arena, Faults& faults) override {
    if (!current_) current_ = target_.destination_->writer().make_block_writer();
    current_->encode(rows, arena, faults);
  }
  void write() override { current_->write(); }
  Faults write_or_refuse(bool stop_at_first) override { return current_->write_or_refuse(stop_at_first); }
  void discard() override { current_->discard(); }

 private:
  RollingTarget& target_;
  std::unique_ptr<formats::BlockWriter>& current_;
};

void RollingTarget::open() {
  if (!destination_) destination_ = open_();
}

void RollingTarget::prepare() {
  for (std::unique_ptr<formats::BlockWriter>& block : blocks_) block.reset();
  destination_->prepare();
}

void RollingTarget::commit() {
  destination_->commit();
  destination_.reset();
}

std::unique_ptr<formats::BlockWriter> RollingTarget::make_block_writer() {
  const std::lock_guard lock(mutex_);
  return std::make_unique<Blocks>(*this, blocks_.emplace_back());
}

}  // namespace tenon::run
