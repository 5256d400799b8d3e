#pragma once

#include <string>
#include <vector>

#include "formats/format.h"

namespace tenon::formats::fixed {

class Ruler;

inline constexpr size_t widest_record = size_t{1} << 24;

/// Where one field stands: a value, a group of fields, or a list of such groups. All counts are in the file's unit.
struct Place {
  size_t field = 0;  ///< Within its record.
  std::string path;
  Type type;
  size_t start = 0;            ///< From 0, within its group.
  size_t width = 0;            ///< Of one value or group.
  size_t repeat = 0;           ///< 0 unless it is a list.
  std::vector<Place> members;  ///< In the order of their starts.
  bool aligns_right = false;
  std::string pad = " ";

  bool is_group() const { return type.is_nested(); }
  size_t end() const { return start + width * std::max<size_t>(repeat, 1); }
  /// How many values it holds in all.
  size_t value_count() const;
};

/// Whether any of the record's fields says where it stands.
bool has_places(const Type& record);

/// The record as a group. Its first field starts at `first_start`, unless it has `start:`.
Place lay_out(const Type& record, const std::string& path, size_t first_start, Direction direction, Ruler& ruler,
              std::vector<OptionProblem>& problems);

}  // namespace tenon::formats::fixed
