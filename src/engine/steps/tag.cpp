#include "engine/steps/tag.h"

#include <algorithm>

namespace tenon::engine {
namespace {

class SameFields final : public FieldSource {
 public:
  explicit SameFields(const Column& record) : record_(record) {}
  const Column* make_field(size_t index) const override { return record_.find_field(index); }

 private:
  const Column& record_;
};

template <class T>
std::optional<T> read_field(const Column& tag, size_t field, size_t row) {
  const Column* column = tag.find_field(field);
  return column && !column->is_null(row) ? std::optional(column->values<T>()[row]) : std::nullopt;
}

}  // namespace

const Type& tag_type() {
  static const Type type =
      Type::record({{"place", Kind::Int}, {"line", Kind::Int}, {"record", Kind::Text}, {"sequence", Kind::Int}});
  return type;
}

Usage tag_usage(std::initializer_list<size_t> fields) {
  Usage usage;
  for (const size_t field : fields) usage.add(Usage::of_field(field, Usage::whole()));
  return usage;
}

const Column& with_sequence(Arena& arena, const Column* tag, const Column& sequence) {
  Column& result = make_record(arena, sequence.size, tag_field::count);
  if (tag) result.field_source = &arena.make<SameFields>(*tag);
  result.fields[tag_field::sequence] = &sequence;
  return result;
}

int64_t Places::number_of(std::string_view source, std::string_view file) {
  const std::lock_guard lock(mutex_);
  if (const auto known = numbers_.find({source, file}); known != numbers_.end()) return known->second;
  places_.push_back({names_.copy(source), file.empty() ? std::nullopt : std::optional(names_.copy(file))});
  // Other workers will load past the end of these names, so the next ones keep their distance.
  names_.allocate<char>(padding);
  numbers_.emplace(std::pair(*places_.back().source, places_.back().file.value_or("")), places_.size() - 1);
  return std::ssize(places_) - 1;
}

Origin Places::origin_of(const Column* tag, size_t row) {
  const std::optional<int64_t> place = tag ? read_field<int64_t>(*tag, tag_field::place, row) : std::nullopt;
  if (!place) return {};
  std::unique_lock lock(mutex_);
  Origin origin = places_[static_cast<size_t>(*place)];
  lock.unlock();
  origin.line = read_field<int64_t>(*tag, tag_field::line, row);
  origin.record = read_field<std::string_view>(*tag, tag_field::record, row);
  return origin;
}

Column& make_origins(Arena& arena, std::span<const Origin> origins, size_t field_count) {
  Column& result = make_record(arena, origins.size(), field_count);
  result.fields[0] = &column_of<std::string_view>(arena, origins, &Origin::source);
  result.fields[1] = &column_of<std::string_view>(arena, origins, &Origin::file);
  result.fields[2] = &column_of<int64_t>(arena, origins, &Origin::line);
  result.fields[3] = &column_of<std::string_view>(arena, origins, &Origin::record);
  return result;
}

}  // namespace tenon::engine
