#include "sync/cells.h"

#include <cstring>

#include "base/fault.h"
#include "simd/scan.h"
#include "sync/image.h"
#include "values/value_printer.h"

namespace tenon::sync {

void append_cells(const Column& column, size_t row, std::vector<Cell>& cells) {
  if (column.is_null(row)) return;
  if (column.layout == Layout::Text) return cells.push_back(column.texts()[row]);
  if (column.layout == Layout::List) {
    const Range range = column.ranges()[row];
    for (uint32_t item = range.begin; item < range.end(); ++item) append_cells(*column.items, item, cells);
    return;
  }
  const size_t size = with_value_type(column.layout, [](auto zero) { return sizeof zero; });
  cells.emplace_back(static_cast<const char*>(column.data) + row * size, size);
}

const Column& column_of_cells(Arena& arena, const Type& type, Cells cells) {
  return with_value_type(layout_of(type), [&]<class T>(T) -> const Column& {
    T* values = arena.allocate<T>(cells.size());
    uint8_t* nulls = arena.allocate<uint8_t>(cells.size());
    for (size_t row = 0; row < cells.size(); ++row) {
      nulls[row] = cells[row].data() == nullptr;
      values[row] = null_value<T>();
      if (cells[row].empty()) continue;
      if constexpr (std::is_same_v<T, std::string_view>) {
        values[row] = arena.copy(cells[row]);
      } else {
        std::memcpy(&values[row], cells[row].data(), std::min(sizeof(T), cells[row].size()));
      }
    }
    return make_column(arena, cells.size(), values, nulls);
  });
}

const Column& column_of_entries(Arena& arena, const plan::Sync& sync, std::span<const std::string_view> images) {
  const std::vector<Field>& fields = sync.entry.fields();
  const size_t size = images.size();
  uint8_t* nulls = arena.allocate<uint8_t>(size);
  Range* ranges = arena.allocate<Range>(fields.size() * size);
  std::vector<std::vector<Cell>> cells(fields.size());
  Image image(sync.attributes.size());
  for (size_t row = 0; row < size; ++row) {
    nulls[row] = images[row].empty();
    image.unpack(images[row]);
    for (size_t field = 0; field < fields.size(); ++field) {
      const Cells values = image[std::min<size_t>(sync.entry_attributes[field], image.dn_place())];
      ranges[field * size + row] = {static_cast<uint32_t>(nulls[row] ? 0 : cells[field].size()),
                                    static_cast<uint32_t>(values.size())};
      cells[field].insert(cells[field].end(), values.begin(), values.end());
      if (values.empty() && !fields[field].type.is(Kind::List)) cells[field].emplace_back();
    }
  }
  Column& entries = make_record(arena, size, fields.size(), nulls);
  for (size_t field = 0; field < fields.size(); ++field) {
    const Type& type = fields[field].type;
    const Column& values = column_of_cells(arena, type.is(Kind::List) ? type.item() : type, cells[field]);
    entries.fields[field] =
        type.is(Kind::List) ? &make_list(arena, size, ranges + field * size, values, nulls) : &values;
  }
  return entries;
}

std::string spell_cell(const Type& type, Cell cell) {
  const bool is_text = type.is(Kind::Text) || type.is(Kind::Json);
  if (is_text && simd::valid_utf8_prefix(cell) == cell.size()) return std::string(cell);
  thread_local Arena arena;
  arena.reset();
  const Type shown = is_text ? Kind::Bytes : type;
  return std::string(ValuePrinter(shown).to_text(column_of_cells(arena, shown, {&cell, 1}), arena).texts()[0]);
}

std::string quote_cell(const Type& type, Cell cell) {
  return type.is(Kind::Text) ? quote_value(spell_cell(type, cell)) : spell_cell(type, cell);
}

}  // namespace tenon::sync
