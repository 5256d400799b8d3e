#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "plan/liveness.h"
#include "values/column.h"

namespace tenon::engine {

/// Each has padding after it.
using PackedRows = std::span<const std::string_view>;

/// Turns columns into a few bytes for each row, and back. It keeps only the parts that are still to be read.
class RowCodec {
 public:
  explicit RowCodec(const std::vector<plan::Needed>& parts);

  /// A column that is absent is packed as nulls.
  PackedRows pack(Arena& arena, std::span<const Column* const> columns, size_t rows) const;
  /// It uses up the pointers. Text points into the rows, which need padding after them.
  std::span<const Column*> unpack(Arena& arena, std::span<const char*> rows) const;
  /// The same for two codecs only if they pack alike.
  std::string signature() const;

  struct Node {
    Layout layout;
    /// Its place in the record that holds it.
    size_t field = 0;
    size_t field_count = 0;
    std::vector<Node> children;
  };

 private:
  std::vector<Node> parts_;
  std::vector<Type> types_;
};

}  // namespace tenon::engine
