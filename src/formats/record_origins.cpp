#include "formats/record_origins.h"

#include "formats/text_records.h"

namespace tenon::formats {

Origins locate_records(std::string_view file, const TextBlock& block, std::span<const std::string_view> records,
                       Arena& arena) {
  auto* lines = arena.allocate<int64_t>(records.size());
  LineCounter counter(block);
  for (size_t row = 0; row < records.size(); ++row) lines[row] = counter.line_at(records[row].data());
  return {file, lines, records.data()};
}

}  // namespace tenon::formats
