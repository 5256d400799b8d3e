#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "base/fault.h"
#include "formats/cells.h"
#include "formats/json/key_table.h"
#include "values/json_scanner.h"

namespace tenon::formats::json {

/// What the decoder knows about one place in the shape.
struct Place {
  enum class Form : uint8_t {
    Value,   ///< Takes a string, a number or a word as it stands.
    Marked,  ///< A number with its own decimal mark, which only a string uses.
    Bytes,
    Json,
    Record,
    List,
    Keyed,
  };

  Form form = Form::Value;
  int depth = 0;  ///< The arrays and objects around it, within its row.
  Cells* cells = nullptr;
  Place* item = nullptr;           ///< Of a list, or the value of a `{ *: T }`.
  std::unique_ptr<KeyTable> keys;  ///< Of a record, from when one first turns up.
  std::string decimal_mark;
};

/// Reads JSON values against a shape, straight into its cells, and checks all that it skips. One worker uses it.
class Decoder {
 public:
  Decoder(Options source, bool one_line) : scanner_(one_line), source_(std::move(source)) {}

  Place& prepare(Cells& cells, int depth = 0);
  /// Where text that had escapes goes.
  void use(Arena& arena) { arena_ = &arena; }
  /// Gives the byte after the value, or null if it is not JSON, which `scanner` then explains. `depth` counts the
  /// arrays and objects around it.
  const char* read(Place& place, const char* at, Slot slot, int depth);

  JsonScanner& scanner() { return scanner_; }
  /// The first way in which the latest value does not fit the shape.
  const std::optional<Fault>& misfit() const { return misfit_; }

 private:
  const char* read_value(Place& place, const char* at, Slot slot);
  const char* read_other(Place& place, const char* at, Slot slot);
  const char* read_record(Place& place, const char* at, Slot slot);
  const char* read_list(Place& place, const char* at, Slot slot);
  const char* read_keyed(Place& place, const char* at, Slot slot);
  const char* read_key(KeyTable& keys, const char* at, Key*& key);
  void prepare_keys(Place& record);
  void set_unescaped(Cells& cells, Slot slot, std::string_view escaped);
  std::optional<std::string_view> unescape(std::string_view escaped);
  void note(Code code, std::string message, const Cells& cells);

  JsonScanner scanner_;
  Options source_;
  std::deque<Place> places_;
  Arena* arena_ = nullptr;
  int row_depth_ = 0;
  std::optional<Fault> misfit_;
};

}  // namespace tenon::formats::json
