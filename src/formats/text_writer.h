#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/buffer.h"
#include "formats/format.h"

namespace tenon::formats {

/// Turns rows into text, for one worker.
class RowPrinter {
 public:
  virtual ~RowPrinter() = default;
  /// Appends each row to `out`, which starts empty, and sets `ends[row]` to `out`'s size after it. A row that cannot
  /// be written gets a fault, and whatever was printed of it is removed afterwards.
  virtual void print(const Column& rows, Arena& arena, Buffer& out, size_t* ends, Faults& faults) = 0;
};

/// What stands around the rows of a text file. All of it is UTF-8.
struct TextLayout {
  std::string head;
  /// The printer starts every row with this, and the writer drops it from the file's first row.
  std::string separator;
  std::string tail;
  /// In place of `tail`, where there was no row.
  std::optional<std::string> empty_tail;
  bool byte_order_mark = false;
  /// The printer's rows are already in the target's encoding.
  bool printer_encodes = false;
  bool may_reject_rows = true;
};

/// Called once for each worker, perhaps by several at once.
using MakePrinter = std::function<std::unique_ptr<RowPrinter>()>;

/// A writer that gives each worker a buffer and a printer, and applies `encoding:`. A row with a character that the
/// encoding lacks is a bad record. Nothing is written before the first block or `finish`.
std::unique_ptr<Writer> make_text_writer(const Spec& spec, io::Output& output, TextLayout layout,
                                         MakePrinter make_printer);

}  // namespace tenon::formats
