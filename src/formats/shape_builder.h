#pragma once

#include <deque>
#include <string>
#include <vector>

#include "base/fault.h"
#include "formats/cells.h"
#include "formats/format.h"
#include "values/value_reader.h"

namespace tenon::formats {

/// What a format knows about the text of its cells.
struct CellRules {
  Dialect dialect = {.strict_numbers = true};
  /// The cells of a `json` field are already checked and compact.
  bool json_is_checked = false;
  /// Rows stand within a document, which `../Id` reads from. If not, that is a name like any other.
  bool has_ancestors = true;
};

/// Collects the cells of a nested shape, in any order within a row, and turns them into typed columns. Each worker has
/// its own, and its buffers serve block after block.
///
///     builder.clear();
///     const Slot row = builder.add_row();
///     builder.root().open_record(row);
///     Cells& tags = builder.root().fields()[2];
///     tags.item().set_text(tags.add_item(row), "red");
///     Decoded decoded = builder.finish(arena);
class ShapeBuilder {
 public:
  /// Takes the row type, the usage, and the source's options for spelling values.
  explicit ShapeBuilder(const ReadSpec& spec, CellRules rules = {});
  ShapeBuilder(const ShapeBuilder&) = delete;
  ShapeBuilder& operator=(const ShapeBuilder&) = delete;

  Cells& root() { return root_; }
  uint32_t row_count() const { return rows_.size(); }

  /// Starts a block. The columns of the last one are no longer valid.
  void clear();
  Slot add_row() { return rows_.add(); }
  /// Takes back the latest row, with its list items and faults.
  void drop_row();
  /// Makes the latest row a bad record. It may be left half filled. Only a row's first fault counts.
  void reject_row(Code code, std::string message, const Cells* field = nullptr);
  void reject_row(Fault fault);

  /// A field of the row with `levels_above()` does not use the row's slot. This gives it a new slot, whose value holds
  /// for all rows added from now on. Each block starts with null.
  Slot add_above(Cells& field);

  /// Reads every value as its type, and checks `!` wherever the record around it is not null. A fault in a list or
  /// above the row goes to the rows that hold it. The columns point into the builder.
  Decoded finish(Arena& arena);

 private:
  struct Above {
    Cells* field = nullptr;
    SlotTable slots;
    std::vector<Slot> first_rows;  ///< For each slot.
  };

  void prepare(Cells& cells, const Type& type, const Usage& usage, SlotTable& table);
  void prepare_fields(Cells& record, const Usage& usage, SlotTable& table);
  Above& above_of(const Cells& field);

  const Column* build(Cells& cells, uint32_t size, const uint8_t* absent, Arena& arena, Faults& faults);
  const Column* build_values(Cells& cells, uint32_t size, const uint8_t* nulls, Arena& arena, Faults& faults);
  const Column* build_list(Cells& cells, uint32_t size, const uint8_t* nulls, Arena& arena, Faults& faults);
  const Column* build_record(Cells& cells, uint32_t size, const uint8_t* nulls, Arena& arena, Faults& faults);
  const Column* build_above(Above& above, Arena& arena, Faults& faults);

  Options options_;
  CellRules rules_;
  Cells root_;
  SlotTable rows_;
  std::deque<Above> aboves_;
  Faults faults_;
};

}  // namespace tenon::formats
