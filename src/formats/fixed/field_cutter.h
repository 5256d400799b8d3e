#pragma once

#include "formats/fixed/layout.h"
#include "formats/fixed/ruler.h"
#include "formats/shape_builder.h"

namespace tenon::formats::fixed {

/// Cuts lines into the cells of a layout, without their padding.
class FieldCutter {
 public:
  /// `record` is the builder's place for the layout's fields.
  FieldCutter(const Place& layout, Cells& record, ShapeBuilder& builder, Ruler& ruler);

  /// Fills the builder's latest row from padded text. `is_ascii` may be false where that is not known.
  void cut(std::string_view line, bool is_ascii, Slot row);

 private:
  /// A `Place`, with what is needed for each line close at hand.
  struct Piece {
    enum class Trim : uint8_t { SpacesAfter, SpacesBefore, OnlyBlank, Pad, Group };

    Cells* cells;
    uint32_t start;
    uint32_t end;
    Trim trim;
    const Place* place;
    std::vector<Piece> members;
  };

  static std::vector<Piece> pieces_of(const Place& group, Cells& record);
  template <bool IsLocated>
  void cut_group(std::span<const Piece> pieces, size_t start, Slot slot);
  /// For a field that the line does not hold whole.
  std::string_view cut_odd(const Piece& piece, size_t from, size_t to);

  size_t width_;
  std::vector<Piece> pieces_;
  ShapeBuilder& builder_;
  Ruler& ruler_;
  std::string_view line_;
  const uint32_t* offsets_ = nullptr;
};

}  // namespace tenon::formats::fixed
