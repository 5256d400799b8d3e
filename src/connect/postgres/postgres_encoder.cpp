#include "connect/postgres/postgres_encoder.h"

#include <fmt/format.h>
#include <charconv>
#include <cmath>

#include "connect/database/cells.h"
#include "connect/database/refusals.h"

namespace tenon::connect::postgres {
namespace {

/// An explicit cast to a type with a length would cut the value. Without one, the column refuses it.
std::string without_bounds(std::string declared) {
  const size_t open = declared.find('(');
  if (open != std::string::npos && !declared.contains('"')) declared.erase(open, declared.find(')') + 1 - open);
  return declared;
}

std::string cast_to(const std::string& type) {
  // These two names alone mean a length of one.
  if (type == "bit" || type == "bit[]") return "varbit" + type.substr(3);
  return type == "character[]" ? "bpchar[]" : type;
}

char* put_uuid(char* out, std::string_view text) {
  if (text.starts_with('{') && text.ends_with('}')) text = text.substr(1, text.size() - 2);
  for (int index = 0; index < 16; ++index, text.remove_prefix(2)) {
    if (index > 0 && index % 2 == 0 && text.starts_with('-')) text.remove_prefix(1);
    uint8_t byte = 0;
    if (text.size() < 2 || std::from_chars(text.data(), text.data() + 2, byte, 16).ptr != text.data() + 2)
      return nullptr;
    *out++ = static_cast<char>(byte);
  }
  return text.empty() ? out : nullptr;
}

template <class Narrow>
char* put_narrow(char* out, int64_t value) {
  return std::in_range<Narrow>(value) ? put_big_endian(out, static_cast<Narrow>(value)) : nullptr;
}

char* put_float(char* out, double value, size_t size) {
  if (size == 8) return put_big_endian(out, std::bit_cast<uint64_t>(value));
  const auto narrow = static_cast<float>(value);
  const bool fits = std::isinf(narrow) == std::isinf(value) && (narrow == 0) == (value == 0);
  return fits ? put_big_endian(out, std::bit_cast<uint32_t>(narrow)) : nullptr;
}

}  // namespace

Encoder::Encoder(const Field& field, const plan::TableColumn& column) : field_(field), printer_(field.type) {
  const std::string type = without_bounds(column.declared);
  wire_ = find_wire_type(type);
  const bool is_text = wire_ && wire_->size == 0 && (wire_->kind == Kind::Text || wire_->kind == Kind::Json);
  if (is_text || (wire_ && field.type.is(wire_->kind))) return;
  wire_ = find_wire_type(text_oid);
  cast_ = cast_to(type);
}

const Column& Encoder::encode(const Column& values, Arena& arena, Faults& faults) const {
  if (wire_->kind == Kind::Bytes) return values;
  const bool is_text = wire_->size == 0 && wire_->kind != Kind::Decimal;
  const Column& given = is_text ? printer_.to_text(values, arena) : values;
  if (is_text && wire_->oid != jsonb_oid) return given;
  auto* cells = arena.allocate<std::string_view>(values.size);
  for (uint32_t row = 0; row < values.size; ++row) {
    cells[row] = empty_text;
    if (values.is_null(row)) continue;
    if (char* end = put(arena.reserve(is_text ? given.texts()[row].size() + 1 : most_numeric_bytes), given, row)) {
      cells[row] = arena.keep(end);
      continue;
    }
    faults.push_back(misfit(field_, values, row, wire_->name));
  }
  return make_column(arena, values.size, cells, values.nulls);
}

char* Encoder::put(char* out, const Column& values, size_t row) const {
  switch (wire_->kind) {
    case Kind::Bool:
      return put_big_endian(out, values.bools()[row]);
    case Kind::Int:
      if (wire_->size == 8) return put_big_endian(out, values.ints()[row]);
      return wire_->size == 4 ? put_narrow<int32_t>(out, values.ints()[row])
                              : put_narrow<int16_t>(out, values.ints()[row]);
    case Kind::Decimal:
      return put_numeric(out, values.decimals()[row], field_.type.scale());
    case Kind::Float:
      return put_float(out, values.floats()[row], wire_->size);
    case Kind::Date:
      return put_narrow<int32_t>(out, values.ints()[row] - epoch_days);
    case Kind::Time:
      return put_big_endian(out, values.ints()[row]);
    case Kind::Duration:
      return put_big_endian<int64_t>(put_big_endian(out, values.ints()[row]), 0);
    case Kind::Text:
      return put_uuid(out, values.texts()[row]);
    case Kind::Json:
      *out = 1;  // The version of jsonb's form.
      return print_text(out + 1, values.texts()[row]);
    default:
      return put_big_endian(out, values.ints()[row] - epoch_days * micros_per_day);
  }
}

}  // namespace tenon::connect::postgres
