#include "formats/record_origins.h"

#include "simd/scan.h"

namespace tenon::formats {

Origins locate_records(std::string_view file, const TextBlock& block, std::span<const std::string_view> records,
                       Arena& arena) {
  auto* lines = arena.allocate<int64_t>(records.size());
  int64_t line = block.first_line;
  const char* counted = block.text().begin();
  for (size_t row = 0; row < records.size(); counted = records[row++].begin()) {
    lines[row] = line += static_cast<int64_t>(simd::count_line_ends({counted, records[row].begin()}));
  }
  return {file, lines, records.data()};
}

}  // namespace tenon::formats
