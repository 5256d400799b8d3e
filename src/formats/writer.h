#pragma once

#include <memory>

#include "base/fault.h"
#include "values/column.h"

namespace tenon::formats {

/// One worker's share of writing. `encode` is always followed by `write` or `discard`.
class BlockWriter {
 public:
  virtual ~BlockWriter() = default;
  /// Turns rows of the target's type into bytes, on many workers at once. A row that cannot be written gets a fault
  /// and is left out whole. The rows stay valid until `write`.
  virtual void encode(const Column& rows, Arena& arena, Faults& faults) = 0;
  /// Hands on what was encoded. Only one worker writes at a time, in the order of the rows.
  virtual void write() = 0;
  virtual void discard() = 0;
  /// As `write`, and gives the rows that the other side refused, numbered among those that `encode` kept.
  virtual Faults write_or_refuse(bool /*stop_at_first*/) {
    write();
    return {};
  }
};

/// One target, from its first row to its last.
class Writer {
 public:
  virtual ~Writer() = default;
  /// May be called by several workers at once.
  virtual std::unique_ptr<BlockWriter> make_block_writer() = 0;
  /// Ends the document, also one with no rows. It commits nothing.
  virtual void finish() = 0;
  /// False if a row that cannot be written must fail the run even with `rejects into`.
  virtual bool may_reject_rows() const { return true; }
  /// True if `write_or_refuse` may give rows back.
  virtual bool refuses_rows() const { return false; }
};

}  // namespace tenon::formats
