#pragma once

#include <memory>

#include "connect/database/digests.h"
#include "connect/database/driver.h"

namespace tenon::connect {

/// Sends each block to the database whole, and halves one that is refused until it has the rows to blame.
class TableWriter final : public formats::Writer {
 public:
  TableWriter(Database& database, const Change& change);

  std::unique_ptr<formats::BlockWriter> make_block_writer() override;
  void finish() override {}
  bool refuses_rows() const override { return true; }

  uint64_t rows_written() const { return rows_written_; }

 private:
  class Block;

  std::optional<Refusal> send(Loader& loader, RowNumbers rows);

  Database& database_;
  Load load_;
  DigestSet keys_;
  uint64_t rows_written_ = 0;
  /// It starts so high that whole blocks are sent.
  size_t rows_since_refusal_ = size_t{1} << 32;
};

}  // namespace tenon::connect
