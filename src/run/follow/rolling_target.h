#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "connect/connector.h"

namespace tenon::run {

/// A target that is committed at each checkpoint and then opened again, behind one writer that lasts.
class RollingTarget final : public formats::Writer {
 public:
  RollingTarget(std::function<std::unique_ptr<connect::Destination>()> open) : open_(std::move(open)) {}

  // Between rounds.
  void open();
  bool is_open() const { return destination_ != nullptr; }
  void prepare();
  void commit();
  std::optional<uint64_t> rows_kept() const { return is_open() ? destination_->rows_kept() : std::nullopt; }

  std::unique_ptr<formats::BlockWriter> make_block_writer() override;
  void finish() override {}
  bool may_reject_rows() const override { return destination_->writer().may_reject_rows(); }
  bool refuses_rows() const override { return destination_->writer().refuses_rows(); }

 private:
  class Blocks;

  std::function<std::unique_ptr<connect::Destination>()> open_;
  std::unique_ptr<connect::Destination> destination_;
  std::mutex mutex_;
  /// One for each worker, made when it is first needed after each opening.
  std::deque<std::unique_ptr<formats::BlockWriter>> blocks_;
};

}  // namespace tenon::run
