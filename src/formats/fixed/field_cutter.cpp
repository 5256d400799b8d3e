#include "formats/fixed/field_cutter.h"

#include <fmt/format.h>

#include "base/codes.h"
#include "simd/short_text.h"

namespace tenon::formats::fixed {
namespace {

/// A bit for each of the 32 bytes that is not a space.
uint64_t filled_bytes(const char* text) {
  return simd::bits(simd::load(text) != ' ') | simd::bits(simd::load(text + simd::chunk_size) != ' ')
                                                   << simd::chunk_size;
}

[[gnu::always_inline]] inline std::string_view without_spaces_after(std::string_view text) {
  constexpr size_t step = 2 * simd::chunk_size;
  for (size_t size = text.size();; size -= step) {
    const size_t from = size > step ? size - step : 0;
    const uint64_t filled = filled_bytes(text.data() + from) & ((uint64_t{1} << (size - from)) - 1);
    if (from == 0 || filled) return {text.data(), from + std::bit_width(2 * filled + 1) - 1};
  }
}

[[gnu::always_inline]] inline std::string_view without_spaces_before(std::string_view text) {
  text.remove_prefix(simd::find_first(text, [](simd::Chunk chunk) { return chunk != ' '; }));
  return text;
}

std::string_view without_pad(std::string_view text, const Place& place) {
  while (place.aligns_right && text.starts_with(place.pad)) text.remove_prefix(place.pad.size());
  while (!place.aligns_right && text.ends_with(place.pad)) text.remove_suffix(place.pad.size());
  return text;
}

}  // namespace

FieldCutter::FieldCutter(const Place& layout, Cells& record, ShapeBuilder& builder, Ruler& ruler)
    : width_(layout.width), pieces_(pieces_of(layout, record)), builder_(builder), ruler_(ruler) {}

std::vector<FieldCutter::Piece> FieldCutter::pieces_of(const Place& group, Cells& record) {
  using enum Piece::Trim;
  std::vector<Piece> pieces;
  for (const Place& place : group.members) {
    Cells& cells = record.fields()[place.field];
    Piece piece{&cells, static_cast<uint32_t>(place.start), static_cast<uint32_t>(place.end()), Group, &place};
    if (place.is_group())
      piece.members = pieces_of(place, place.repeat ? cells.item() : cells);
    else if (place.pad == " ")
      piece.trim = place.aligns_right ? SpacesBefore : SpacesAfter;
    else  // Zeros are part of a number or a date.
      piece.trim = place.pad == "0" && !place.type.is(Kind::Text) ? OnlyBlank : Pad;
    pieces.push_back(std::move(piece));
  }
  return pieces;
}

void FieldCutter::cut(std::string_view line, bool is_ascii, Slot row) {
  line_ = line;
  offsets_ = is_ascii && ruler_.ascii_is_narrow() ? nullptr : ruler_.locate(line, width_);
  offsets_ ? cut_group<true>(pieces_, 0, row) : cut_group<false>(pieces_, 0, row);
}

template <bool IsLocated>
void FieldCutter::cut_group(std::span<const Piece> pieces, size_t start, Slot slot) {
  using enum Piece::Trim;
  const std::string_view line = line_;
  for (const Piece& piece : pieces) {
    Cells& cells = *piece.cells;
    if (piece.trim == Group) [[unlikely]] {
      for (size_t count = 0; count < std::max<size_t>(piece.place->repeat, 1); ++count) {
        const Slot inner = piece.place->repeat ? cells.add_item(slot) : slot;
        (piece.place->repeat ? cells.item() : cells).open_record(inner);
        cut_group<IsLocated>(piece.members, start + piece.start + count * piece.place->width, inner);
      }
      continue;
    }
    const size_t from = IsLocated ? offsets_[start + piece.start] : start + piece.start;
    const size_t to = IsLocated ? offsets_[start + piece.end] : start + piece.end;
    const bool is_whole = to <= line.size() && (!IsLocated || from <= to);
    const std::string_view text = is_whole ? std::string_view(line.data() + from, to - from) : cut_odd(piece, from, to);
    std::string_view value = piece.trim == SpacesAfter ? without_spaces_after(text) : without_spaces_before(text);
    if (value.empty()) {
      cells.set_null(slot);
      continue;
    }
    if (piece.trim == Pad) value = without_pad(text, *piece.place);
    cells.set_text(slot, value);
  }
}

std::string_view FieldCutter::cut_odd(const Piece& piece, size_t from, size_t to) {
  if (from == Ruler::within_character || to == Ruler::within_character) {
    builder_.reject_row(codes::malformed_record, "the field's edge falls within a character", piece.cells);
    return empty_text;
  }
  // Editors drop the spaces at the end of a line. Anything else that is missing would change the value.
  const std::string_view rest = line_.substr(std::min(from, line_.size()));
  if (piece.trim != Piece::Trim::SpacesAfter && !without_spaces_before(rest).empty()) {
    builder_.reject_row(codes::malformed_record,
                        fmt::format("the line ends within the field, after {}", quote_value(rest)), piece.cells);
  }
  return rest;
}

}  // namespace tenon::formats::fixed
