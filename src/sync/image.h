#pragma once

#include <string>
#include <vector>

#include "sync/target.h"
#include "values/column.h"

namespace tenon::sync {

/// The values of one entry: those of each attribute, and then its DN as one more. Entries are kept packed, where empty
/// bytes mean that there is no entry, and are unpacked into one of these, which owns no cell.
class Image {
 public:
  explicit Image(size_t attribute_count) : places_(attribute_count + 1) {}

  /// For no entry, every attribute is left empty.
  Image& unpack(std::string_view packed);
  void pack(std::string& packed) const;

  /// They last until the next change.
  Cells operator[](size_t attribute) const {
    return Cells(cells_).subspan(places_[attribute].begin, places_[attribute].size);
  }
  /// `values` are not this image's own.
  void set(size_t attribute, Cells values);

  size_t dn_place() const { return places_.size() - 1; }
  std::string_view dn() const { return places_.back().size ? cells_[places_.back().begin] : ""; }

 private:
  std::vector<Range> places_;
  std::vector<Cell> cells_;
};

/// Appends one attribute of a packed entry.
void pack_cells(Cells cells, std::string& packed);

/// The values that are not among the `others`, byte for byte.
std::vector<Cell> cells_not_in(Cells values, Cells others);
/// In any order.
bool are_same_cells(Cells a, Cells b);

}  // namespace tenon::sync
