#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/fault.h"
#include "values/column.h"

namespace tenon::formats {

/// The names of the fields, at any depth, in a record as `Origins` gives it, or in its start.
using NamesIn = std::vector<std::string> (*)(std::string_view record);

/// The records of one block.
struct Decoded {
  /// One row of the source's type for each record, the bad ones too, which may hold any valid value.
  const Column* rows = nullptr;
  Faults faults;
  /// Empty rows, and unmatched lines that are let pass. They have no row.
  size_t skipped = 0;
  /// Each names its file and line.
  std::vector<std::string> warnings;
  /// A `Failure` that comes after these rows and ends the input. Unlike a throw, it lets the rows before it count.
  std::exception_ptr failure;
  /// Where records name their own fields, and a missing one reads as null.
  NamesIn names_in = nullptr;
};

/// Where each row of a block came from. The arrays and their text last until the next `fetch`.
struct Origins {
  std::string_view file;
  const int64_t* lines = nullptr;             ///< Where the record starts, from 1; null if there are no lines.
  const std::string_view* records = nullptr;  ///< As it was read, without its line end, in valid UTF-8; may be null.
  const std::string_view* files = nullptr;    ///< In place of `file`, where it differs from row to row.
};

/// One worker's share of reading. It holds one block at a time, and reuses its buffers.
class BlockReader {
 public:
  virtual ~BlockReader() = default;
  /// Takes the next whole records from the input; false at the end. Only one worker fetches at a time, so this does
  /// no more than find where to cut.
  virtual bool fetch() = 0;
  /// Runs on many workers at once. The result may point into the block.
  virtual Decoded decode(Arena& arena) = 0;
  /// Asked for after `decode`, and rarely, so it is worked out only then.
  virtual Origins origins(Arena& arena) = 0;
};

/// One pass over a source.
class Reader {
 public:
  virtual ~Reader() = default;
  /// Called once for each worker, never during another worker's `fetch`.
  virtual std::unique_ptr<BlockReader> make_block_reader() = 0;
};

}  // namespace tenon::formats
