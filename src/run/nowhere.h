#pragma once

#include "formats/writer.h"

namespace tenon::run {

/// Drops the rows that it is given.
class Nowhere final : public formats::Writer {
 public:
  std::unique_ptr<formats::BlockWriter> make_block_writer() override { return std::make_unique<Block>(); }
  void finish() override {}

 private:
  struct Block final : formats::BlockWriter {
    void encode(const Column&, Arena&, Faults&) override {}
    void write() override {}
    void discard() override {}
  };
};

}  // namespace tenon::run
