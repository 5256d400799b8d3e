#include "formats/xlsx/field_reader.h"

#include "base/codes.h"

namespace tenon::formats::xlsx {
namespace {

Options without_spelling(const Options& options) {
  Options kept;
  for (const auto& [name, setting] : options.all())
    if (name == "zone" || name == "ambiguous" || name == "nulls" || name == "implied") kept.set(name, setting);
  return kept;
}

/// For each row, whichever of the two is not null.
const Column& merge(const Column& first, const Column& second, Arena& arena) {
  return with_value_type(first.layout, [&]<class T>(T) -> const Column& {
    T* values = arena.allocate<T>(first.size);
    auto* nulls = arena.allocate<uint8_t>(first.size);
    for (uint32_t row = 0; row < first.size; ++row) {
      const Column& source = first.is_null(row) ? second : first;
      values[row] = source.values<T>()[row];
      nulls[row] = source.is_null(row);
    }
    return make_column(arena, first.size, values, nulls);
  });
}

}  // namespace

FieldReader::FieldReader(const Field& field, const Options& source, bool from_1904)
    : type_(field.type),
      name_(field.name),
      from_1904_(from_1904),
      spelled_(type_.with_required(false), name_, source),
      native_(type_.with_required(false).with_options(without_spelling(type_.options())), name_,
              without_spelling(source), {.strict_numbers = true}) {}

const Column& FieldReader::Texts::take(uint32_t size, Arena& arena) {
  if (values.size() < size) values.resize(size, empty_text);
  auto* texts = arena.allocate<std::string_view>(size);
  auto* nulls = std::exchange(count, 0) < size ? arena.allocate<uint8_t>(size) : nullptr;
  for (uint32_t row = 0; row < size; ++row) texts[row] = std::exchange(values[row], empty_text);
  for (uint32_t row = 0; nulls && row < size; ++row) nulls[row] = texts[row].data() == empty_text.data();
  return make_column(arena, size, texts, nulls);
}

const Column& FieldReader::finish(uint32_t size, Arena& arena, Faults& faults) {
  const bool has_natives = natives_.count > 0;
  const Column* column = has_natives ? &native_.read(natives_.take(size, arena), arena, faults) : nullptr;
  if (texts_.count > 0 || !has_natives) {
    const Column& spelled = spelled_.read(texts_.take(size, arena), arena, faults);
    column = column ? &merge(*column, spelled, arena) : &spelled;
  }
  for (uint32_t row = 0; type_.required() && column->nulls && row < size; ++row)
    if (column->nulls[row])
      faults.push_back({row, codes::missing_value, "a value is required, but there is none", name_});
  return *column;
}

}  // namespace tenon::formats::xlsx
