#pragma once

#include "connect/database/cells.h"
#include "connect/database/driver.h"

namespace tenon::connect {

/// For SQLite and MariaDB, whose clients give each value as an int, a float or bytes. A cell starts with which it is.
class TaggedStream : public RowStream {
 public:
  enum class Tag : char { Int, Float, Text };

  const Column* decode(size_t column, const Column& cells, const Type& type, Arena& arena) const override;
  const Column& to_text(size_t column, const Column& cells, const Type& type, Arena& arena) const override;

 protected:
  /// Adds a cell, and gives the place for its bytes.
  static char* add(Buffer& block, Tag tag, size_t size) {
    char* out = put_big_endian(block.reserve(size + 5), static_cast<int32_t>(size + 1));
    *out++ = static_cast<char>(tag);
    block.keep(out + size);
    return out;
  }
  static void add_int(Buffer& block, int64_t value) { std::memcpy(add(block, Tag::Int, 8), &value, 8); }
  static void add_float(Buffer& block, double value) { std::memcpy(add(block, Tag::Float, 8), &value, 8); }
  static void add_text(Buffer& block, std::string_view text) {
    text.copy(add(block, Tag::Text, text.size()), text.size());
  }
};

}  // namespace tenon::connect
