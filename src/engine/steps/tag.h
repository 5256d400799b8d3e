#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "types/usage.h"
#include "values/column.h"

/// What a flow's rows remember of where they came from.
namespace tenon::engine {

/// Any field may be left out. `place` is a number from `Places`, and `sequence` brings spilled rows back in order.
namespace tag_field {
enum : size_t { place, line, record, sequence, count };
}

const Type& tag_type();
Usage tag_usage(std::initializer_list<size_t> fields);

/// The tag, which may be absent, with these sequence numbers.
const Column& with_sequence(Arena& arena, const Column* tag, const Column& sequence);

struct Origin {
  std::optional<std::string_view> source;
  std::optional<std::string_view> file;
  std::optional<int64_t> line;
  std::optional<std::string_view> record;
};

/// Numbers the files of the sources. Many threads may use it at once.
class Places {
 public:
  int64_t number_of(std::string_view source, std::string_view file);
  Origin origin_of(const Column* tag, size_t row);

 private:
  std::mutex mutex_;
  std::map<std::pair<std::string_view, std::string_view>, int64_t> numbers_;
  Arena names_;
  std::vector<Origin> places_;
};

/// A column of `plan::origin_type()`, with room for more fields.
Column& make_origins(Arena& arena, std::span<const Origin> origins, size_t field_count);

/// For each item, the value that `get` gives, or null for none.
template <class T, class Items, class Get>
const Column& column_of(Arena& arena, const Items& items, Get get) {
  T* values = arena.allocate<T>(items.size());
  uint8_t* nulls = arena.allocate<uint8_t>(items.size());
  for (size_t row = 0; row < items.size(); ++row) {
    const std::optional<T> value = std::invoke(get, items[row]);
    nulls[row] = !value;
    values[row] = value.value_or(null_value<T>());
  }
  return make_column(arena, items.size(), values, nulls);
}

}  // namespace tenon::engine
