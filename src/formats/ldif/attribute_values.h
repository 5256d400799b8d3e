#pragma once

#include <string>
#include <string_view>

#include "base/buffer.h"
#include "formats/ldif/record.h"
#include "formats/shape_builder.h"
#include "values/value_printer.h"

/// Values as a directory spells them, in a file or on a server.
namespace tenon::formats::ldif {

/// Gives a field of the builder's latest row one more value.
void add_value(ShapeBuilder& builder, Cells& cells, Slot slot, const Line& line, Arena& arena);

/// A field to write that is one value or a list of them.
struct Attribute {
  Attribute(const Type& record, size_t index, const Options& options);

  /// The result may point into `room`.
  std::string_view spell(const Column& values, uint32_t at, Buffer& room) const;

  /// Nulls are left out.
  template <class Visit>
  void for_each_value(const Column& records, uint32_t row, Buffer& room, Visit visit) const {
    const Column& field = records.field(index);
    const Column& values = is_list ? *field.items : field;
    const Range range = is_list ? field.ranges()[row] : Range{row, 1};
    for (uint32_t at = range.begin; at < range.end(); ++at) {
      if (!values.is_null(at)) visit(spell(values, at, room));
    }
  }

  size_t index;
  std::string name;
  bool is_list;
  Type type;
  ValuePrinter printer;
};

}  // namespace tenon::formats::ldif
