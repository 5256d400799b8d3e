#include "engine/store/row_codec.h"

#include <algorithm>
#include <bit>

#include "engine/store/sized_bytes.h"
#include "values/gather.h"

// Every value starts with one byte. For a number it counts the bytes that follow, for text and lists it is a short
// length, and for a bool it is the value.
namespace tenon::engine {
namespace {

using Node = RowCodec::Node;

constexpr uint8_t null_mark = 0xFF;
constexpr uint8_t long_mark = 0xFE;
constexpr size_t longest_length = 1 + sizeof(uint32_t);

Node compile(const Type& type, const Usage& usage, size_t field) {
  Node node{layout_of(type), field};
  if (type.is(Kind::List)) node.children.push_back(compile(type.item(), usage, 0));
  if (!type.is(Kind::Record)) return node;
  node.field_count = type.fields().size();
  for (size_t i = 0; i < node.field_count; ++i) {
    if (usage.field(i).used()) node.children.push_back(compile(type.fields()[i].type, usage.field(i), i));
  }
  return node;
}

std::string describe(const Node& node, const Type& type) {
  if (type.is(Kind::List)) return '[' + describe(node.children[0], type.item()) + ']';
  if (!type.is(Kind::Record)) return type.to_string();
  std::string text = "{";
  for (const Node& child : node.children) {
    const Field& field = type.fields()[child.field];
    text += field.name + ':' + describe(child, field.type) + ',';
  }
  return text + '}';
}

char* put_length(char* out, size_t length) {
  if (length < long_mark) return store(out, static_cast<uint8_t>(length));
  return store(store(out, long_mark), static_cast<uint32_t>(length));
}

uint32_t take_length(const char*& in) {
  const auto first = load<uint8_t>(in++);
  if (first < long_mark) [[likely]]
    return first;
  return load<uint32_t>(std::exchange(in, in + sizeof(uint32_t)));
}

char* put(char* out, uint8_t value) { return store(out, value); }
void take(const char*& in, uint8_t& value) { value = load<uint8_t>(in++); }

char* put(char* out, int64_t value) {
  const uint64_t word = (static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63);
  const auto size = static_cast<uint8_t>((71 - std::countl_zero(word | 1)) / 8);
  store(store(out, size), word);
  return out + 1 + size;
}
void take(const char*& in, int64_t& value) {
  const auto size = load<uint8_t>(in);
  const uint64_t word = load<uint64_t>(in + 1) & (UINT64_MAX >> (64 - 8 * size));
  value = static_cast<int64_t>((word >> 1) ^ -(word & 1));
  in += 1 + size;
}

char* put(char* out, double value) { return put(out, std::bit_cast<int64_t>(value)); }
void take(const char*& in, double& value) {
  int64_t bits;
  take(in, bits);
  value = std::bit_cast<double>(bits);
}

char* put(char* out, Int128 value) {
  const auto narrow = static_cast<int64_t>(value);
  return narrow == value ? put(out, narrow) : store(store(out, long_mark), value);
}
void take(const char*& in, Int128& value) {
  if (load<uint8_t>(in) == long_mark) {
    value = load<Int128>(std::exchange(in, in + 1 + sizeof value) + 1);
    return;
  }
  int64_t narrow;
  take(in, narrow);
  value = narrow;
}

char* put(char* out, std::string_view value) { return copy_padded(put_length(out, value.size()), value); }
void take(const char*& in, std::string_view& value) {
  const uint32_t size = take_length(in);
  value = {std::exchange(in, in + size), size};
}

char* put(char* out, Range value) { return put_length(out, value.size); }
void take(const char*& in, Range& value) { value = {0, take_length(in)}; }

/// Packs a column at a time, into room that is measured first.
class Packer {
 public:
  Packer(Arena& arena, size_t rows) : arena_(arena), rows_(rows), sizes_(arena.zeros<size_t>(rows)) {}

  PackedRows pack(std::span<const Node> nodes, std::span<const Column* const> columns) {
    for (size_t i = 0; i < nodes.size(); ++i) measure(nodes[i], columns[i]);
    // The slack lets a short value be copied in one move without touching the next row.
    const size_t fixed = fixed_size_ + padding / 2;
    size_t total = 0;
    for (size_t row = 0; row < rows_; ++row) total += sizes_[row] + fixed;
    char* const start = arena_.allocate<char>(total);
    ends_ = arena_.allocate<char*>(rows_);
    for (size_t row = 0, at = 0; row < rows_; at += sizes_[row++] + fixed) ends_[row] = start + at;
    for (size_t i = 0; i < nodes.size(); ++i) write(nodes[i], columns[i]);
    std::string_view* packed = arena_.allocate<std::string_view>(rows_);
    for (size_t row = 0, at = 0; row < rows_; at += sizes_[row++] + fixed) packed[row] = {start + at, ends_[row]};
    return {packed, rows_};
  }

 private:
  struct PackedItems {
    const Range* ranges;
    PackedRows items;
  };

  void measure(const Node& node, const Column* column) {
    if (node.layout == Layout::Record) {
      ++fixed_size_;
      for (const Node& child : node.children) measure(child, column ? column->find_field(child.field) : nullptr);
    } else if (!column || node.layout == Layout::Bool) {
      ++fixed_size_;
    } else if (node.layout == Layout::Text) {
      fixed_size_ += longest_length;
      for (size_t row = 0; row < rows_; ++row) sizes_[row] += column->texts()[row].size();
    } else if (node.layout == Layout::List) {
      measure_lists(node, *column);
    } else {
      fixed_size_ += 1 + (node.layout == Layout::Decimal ? sizeof(Int128) : sizeof(int64_t));
    }
  }

  void measure_lists(const Node& node, const Column& lists) {
    const FlatItems flat = flatten_items(arena_, lists);
    const PackedRows items = Packer(arena_, flat.items->size).pack(node.children, {&flat.items, 1});
    fixed_size_ += longest_length;
    for (size_t item = 0; item < items.size(); ++item) sizes_[flat.owners[item]] += longest_length + items[item].size();
    lists_.push_back({flat.ranges, items});
  }

  void write(const Node& node, const Column* column) {
    if (!column || node.layout == Layout::Record) {
      for (size_t row = 0; row < rows_; ++row) {
        ends_[row] = store<uint8_t>(ends_[row], !column || column->is_null(row) ? null_mark : 0);
      }
      if (node.layout != Layout::Record) return;
      for (const Node& child : node.children) write(child, column ? column->find_field(child.field) : nullptr);
      return;
    }
    with_value_type(node.layout, [ends = ends_, rows = rows_, nulls = column->nulls, column]<class T>(T) {
      const T* values = column->values<T>();
      for (size_t row = 0; row < rows; ++row) {
        ends[row] = nulls && nulls[row] ? store(ends[row], null_mark) : put(ends[row], values[row]);
      }
    });
    if (node.layout != Layout::List) return;
    const auto& [ranges, items] = lists_[written_lists_++];
    for (size_t row = 0; row < rows_; ++row) {
      for (const std::string_view item : items.subspan(ranges[row].begin, ranges[row].size)) {
        ends_[row] = put(ends_[row], item);
      }
    }
  }

  Arena& arena_;
  size_t rows_;
  size_t* sizes_;
  size_t fixed_size_ = 0;
  char** ends_ = nullptr;
  std::vector<PackedItems> lists_;
  size_t written_lists_ = 0;
};

const Column& unpack_column(const Node& node, Arena& arena, std::span<const char*> rows);

const Column& unpack_items(const Node& node, Arena& arena, std::span<const char*> rows, Range* ranges) {
  uint32_t count = 0;
  for (Range& range : std::span(ranges, rows.size())) range.begin = std::exchange(count, count + range.size);
  const char** items = arena.allocate<const char*>(count);
  for (size_t row = 0; row < rows.size(); ++row) {
    for (uint32_t item = ranges[row].begin; item < ranges[row].end(); ++item) {
      std::string_view bytes;
      take(rows[row], bytes);
      items[item] = bytes.data();
    }
  }
  return unpack_column(node, arena, {items, count});
}

const Column& unpack_column(const Node& node, Arena& arena, std::span<const char*> rows) {
  uint8_t* nulls = arena.zeros<uint8_t>(rows.size());
  bool has_null = false;
  if (node.layout == Layout::Record) {
    for (size_t row = 0; row < rows.size(); ++row) has_null |= nulls[row] = load<uint8_t>(rows[row]++) == null_mark;
    Column& record = make_record(arena, rows.size(), node.field_count, has_null ? nulls : nullptr);
    for (const Node& child : node.children) record.fields[child.field] = &unpack_column(child, arena, rows);
    return record;
  }
  return with_value_type(node.layout, [&]<class T>(T) -> const Column& {
    T* values = arena.allocate<T>(rows.size());
    for (size_t row = 0; row < rows.size(); ++row) {
      const char* in = rows[row];
      if (load<uint8_t>(in) == null_mark) {
        has_null = true;
        nulls[row] = 1;
        values[row] = null_value<T>();
        ++in;
      } else {
        take(in, values[row]);
      }
      rows[row] = in;
    }
    Column& column = make_column(arena, rows.size(), values, has_null ? nulls : nullptr);
    if constexpr (std::is_same_v<T, Range>) column.items = &unpack_items(node.children[0], arena, rows, values);
    return column;
  });
}

}  // namespace

RowCodec::RowCodec(const std::vector<plan::Needed>& parts) {
  for (const plan::Needed& part : parts) {
    parts_.push_back(compile(part.type, part.usage, 0));
    types_.push_back(part.type);
  }
}

std::string RowCodec::signature() const {
  std::string text;
  for (size_t i = 0; i < parts_.size(); ++i) text += describe(parts_[i], types_[i]) + ';';
  return text;
}

PackedRows RowCodec::pack(Arena& arena, std::span<const Column* const> columns, size_t rows) const {
  return rows ? Packer(arena, rows).pack(parts_, columns) : PackedRows();
}

std::span<const Column*> RowCodec::unpack(Arena& arena, std::span<const char*> rows) const {
  const std::span columns(arena.allocate<const Column*>(parts_.size()), parts_.size());
  for (size_t i = 0; i < columns.size(); ++i) columns[i] = &unpack_column(parts_[i], arena, rows);
  return columns;
}

}  // namespace tenon::engine
