#include "sync/image.h"

#include <algorithm>
#include <unordered_set>

#include "base/saved.h"

namespace tenon::sync {

Image& Image::unpack(std::string_view packed) {
  cells_.clear();
  SavedReader reader(packed);
  for (Range& place : places_) {
    place = {static_cast<uint32_t>(cells_.size()), packed.empty() ? 0 : static_cast<uint32_t>(reader.size())};
    for (uint32_t count = 0; count < place.size; ++count) cells_.push_back(reader.text());
  }
  return *this;
}

void Image::pack(std::string& packed) const {
  packed.clear();
  for (size_t attribute = 0; attribute < places_.size(); ++attribute) pack_cells((*this)[attribute], packed);
}

void Image::set(size_t attribute, Cells values) {
  places_[attribute] = {static_cast<uint32_t>(cells_.size()), static_cast<uint32_t>(values.size())};
  cells_.insert(cells_.end(), values.begin(), values.end());
}

void pack_cells(Cells cells, std::string& packed) {
  SavedWriter writer;
  writer.bytes.swap(packed);
  writer.number(std::ssize(cells));
  for (const Cell cell : cells) writer.text(cell);
  writer.bytes.swap(packed);
}

std::vector<Cell> cells_not_in(Cells values, Cells others) {
  constexpr size_t most_to_scan = 8;
  const bool scans = std::min(values.size(), others.size()) <= most_to_scan;
  std::unordered_set<Cell> index;
  if (!scans) index.insert(others.begin(), others.end());
  std::vector<Cell> missing;
  for (const Cell value : values) {
    if (scans ? std::ranges::find(others, value) == others.end() : !index.contains(value)) missing.push_back(value);
  }
  return missing;
}

bool are_same_cells(Cells a, Cells b) {
  return a.size() == b.size() && (std::ranges::equal(a, b) || (a.size() > 1 && cells_not_in(a, b).empty()));
}

}  // namespace tenon::sync
