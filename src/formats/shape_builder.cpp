#include "formats/shape_builder.h"

#include <algorithm>

#include "base/codes.h"
#include "formats/field_above.h"
#include "values/gather.h"

namespace tenon::formats {
namespace {

/// Gives the faults from `first` on, which name items, to the lists that hold those items.
void move_to_lists(Faults& faults, size_t first, std::span<const Range> lists, uint32_t item_count) {
  std::vector<Slot> owners(item_count);
  for (Slot slot = 0; slot < lists.size(); ++slot)
    std::fill_n(owners.begin() + lists[slot].begin, lists[slot].size, slot);
  const auto added = std::span(faults).subspan(first);
  std::ranges::stable_sort(added, {}, &Fault::row);
  for (Fault& fault : added) fault.row = owners[fault.row];
  const auto later = std::ranges::unique(added, {}, &Fault::row);
  faults.resize(faults.size() - later.size());
}

template <class T>
void blank_nulls(T* values, const uint8_t* nulls, uint32_t size) {
  if (!nulls) return;
  for (uint32_t slot = 0; slot < size; ++slot) values[slot] = nulls[slot] ? null_value<T>() : values[slot];
}

}  // namespace

ShapeBuilder::ShapeBuilder(const ReadSpec& spec, CellRules rules) : options_(spec.options), rules_(rules) {
  Usage usage = Usage::outline();
  usage.add(spec.usage);
  prepare(root_, spec.row, usage, rows_);
  clear();
}

void ShapeBuilder::prepare(Cells& cells, const Type& type, const Usage& usage, SlotTable& table) {
  cells.type_ = type;
  cells.used_ = usage.used();
  table.members_.push_back(&cells);
  if (type.is(Kind::Record)) return prepare_fields(cells, usage, table);
  if (type.is(Kind::List)) {
    cells.children_ = std::make_unique<Cells[]>(cells.child_count_ = 1);
    cells.item().path_ = cells.path_;
    cells.item().name_ = cells.name_;
    return prepare(cells.item(), type.item(), usage, cells.items_);
  }
  if (type.is(Kind::Json) && rules_.json_is_checked) return;
  auto reader = std::make_unique<ValueReader>(type.with_required(false), cells.path_, options_, rules_.dialect);
  if (reader->is_identity()) return;
  cells.reader_ = std::move(reader);
  // Its text decides whether it is a bad record.
  cells.used_ |= type.is(Kind::Json) || type.required();
}

void ShapeBuilder::prepare_fields(Cells& record, const Usage& usage, SlotTable& table) {
  const std::vector<Field>& fields = record.type_.fields();
  record.children_ = std::make_unique<Cells[]>(record.child_count_ = static_cast<uint32_t>(fields.size()));
  for (size_t i = 0; i < fields.size(); ++i) {
    Cells& field = record.children_[i];
    const FieldAbove above(fields[i].name);
    field.path_ = record.path_ + (record.path_.empty() ? "" : ".") + fields[i].name;
    field.levels_above_ = &record == &root_ && rules_.has_ancestors ? above.levels : 0;
    field.name_ = field.levels_above_ ? above.name : std::string_view(fields[i].name);
    prepare(field, fields[i].type, usage.field(i), field.levels_above_ ? aboves_.emplace_back(&field).slots : table);
  }
}

void ShapeBuilder::clear() {
  rows_.truncate(0);
  faults_.clear();
  for (Above& above : aboves_) {
    above.slots.truncate(0);
    above.first_rows.clear();
    add_above(*above.field);
  }
}

void ShapeBuilder::drop_row() {
  rows_.truncate(rows_.size() - 1);
  if (!faults_.empty() && faults_.back().row == rows_.size()) faults_.pop_back();
  for (Above& above : aboves_) {
    for (auto first = above.first_rows.rbegin(); *first > rows_.size(); ++first) *first = rows_.size();
  }
}

void ShapeBuilder::reject_row(Code code, std::string message, const Cells* field) {
  reject_row({0, code, std::move(message), field ? field->path() : ""});
}

void ShapeBuilder::reject_row(Fault fault) {
  fault.row = rows_.size() - 1;
  if (faults_.empty() || faults_.back().row != fault.row) faults_.push_back(std::move(fault));
}

ShapeBuilder::Above& ShapeBuilder::above_of(const Cells& field) {
  return *std::ranges::find(aboves_, &field, &Above::field);
}

Slot ShapeBuilder::add_above(Cells& field) {
  Above& above = above_of(field);
  above.first_rows.push_back(rows_.size());
  return above.slots.add();
}

Decoded ShapeBuilder::finish(Arena& arena) {
  Decoded decoded{.faults = std::exchange(faults_, {})};
  decoded.rows = build(root_, rows_.size(), nullptr, arena, decoded.faults);
  return decoded;
}

const Column* ShapeBuilder::build(Cells& cells, uint32_t size, const uint8_t* absent, Arena& arena, Faults& faults) {
  const Type& type = cells.type_;
  if (!cells.used_ && !cells.reader_ && !type.is_nested() && !type.required()) return nullptr;
  const auto* states = reinterpret_cast<const uint8_t*>(cells.states_.data());
  uint8_t* nulls = nullptr;
  if (size > 0 && (states[0] || std::memcmp(states, states + 1, size - 1) != 0)) {
    nulls = arena.allocate<uint8_t>(size);
    for (uint32_t slot = 0; slot < size; ++slot) nulls[slot] = states[slot] & 1;
  }
  const Column* column = type.is(Kind::Record) ? build_record(cells, size, nulls, arena, faults)
                         : type.is(Kind::List) ? build_list(cells, size, nulls, arena, faults)
                                               : build_values(cells, size, nulls, arena, faults);
  for (Slot slot = 0; type.required() && column->nulls && slot < size; ++slot) {
    if (!column->nulls[slot] || (absent && absent[slot])) continue;
    const bool missing = cells.states_[slot] == Cells::State::missing;
    faults.push_back({slot, codes::missing_value, missing ? "a required value is missing" : "a required value is null",
                      cells.path_});
  }
  return cells.used_ ? column : nullptr;
}

const Column* ShapeBuilder::build_values(Cells& cells, uint32_t size, const uint8_t* nulls, Arena& arena,
                                         Faults& faults) {
  blank_nulls(cells.texts_.data(), nulls, size);
  const Column& texts = make_column(arena, size, cells.texts_.data(), nulls);
  return cells.reader_ ? &cells.reader_->read(texts, arena, faults) : &texts;
}

const Column* ShapeBuilder::build_list(Cells& cells, uint32_t size, const uint8_t* nulls, Arena& arena,
                                       Faults& faults) {
  blank_nulls(cells.ranges_.data(), nulls, size);
  const size_t first_fault = faults.size();
  const Column* items = build(cells.item(), cells.items_.size(), nullptr, arena, faults);
  if (faults.size() > first_fault)
    move_to_lists(faults, first_fault, {cells.ranges_.data(), size}, cells.items_.size());
  Column& lists = make_column(arena, size, cells.ranges_.data(), nulls);
  lists.items = items;
  return &lists;
}

const Column* ShapeBuilder::build_record(Cells& cells, uint32_t size, const uint8_t* nulls, Arena& arena,
                                         Faults& faults) {
  Column& record = make_record(arena, size, cells.child_count_, nulls);
  for (size_t i = 0; i < cells.child_count_; ++i) {
    Cells& field = cells.children_[i];
    if (!field.levels_above_) {
      record.fields[i] = build(field, size, nulls, arena, faults);
    } else if (const Column* values = build_above(above_of(field), arena, faults)) {
      record.fields[i] = nulls ? &with_nulls(arena, *values, nulls) : values;
    }
  }
  return &record;
}

const Column* ShapeBuilder::build_above(Above& above, Arena& arena, Faults& faults) {
  Faults own;
  const Column* values = build(*above.field, above.slots.size(), nullptr, arena, own);
  const auto end_of = [&](Slot slot) {
    return slot + 1 < above.first_rows.size() ? above.first_rows[slot + 1] : rows_.size();
  };
  for (Fault& fault : own) {
    const Slot slot = fault.row;
    for (fault.row = above.first_rows[slot]; fault.row < end_of(slot); ++fault.row) faults.push_back(fault);
  }
  if (!values) return nullptr;
  Slot* slots = arena.allocate<Slot>(rows_.size());
  for (Slot slot = 0; slot < above.slots.size(); ++slot)
    std::fill(slots + above.first_rows[slot], slots + end_of(slot), slot);
  return &gather(arena, *values, {slots, rows_.size()});
}

}  // namespace tenon::formats
