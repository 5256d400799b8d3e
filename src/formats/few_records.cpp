#include "formats/few_records.h"

#include "formats/text_records.h"
#include "simd/scan.h"

namespace tenon::formats {
namespace {

size_t count_columns(const Type& type) {
  if (type.is(Kind::List)) return 1 + count_columns(type.item());
  if (!type.is(Kind::Record)) return 1;
  size_t count = 0;
  for (const Field& field : type.fields()) count += count_columns(field.type);
  return count;
}

}  // namespace

FewRecords::FewRecords(const Type& row, char marker)
    : most_records_(most_block_records(count_columns(row))), marker_(marker) {}

BlockCutter::Cut FewRecords::cut(std::string_view text, bool at_end, const BlockCutter::FindCut& find_cut) const {
  constexpr size_t short_record = 8;
  size_t size = text.size();
  while (size / short_record > most_records_ && simd::count_byte(text.substr(0, size), marker_) > most_records_)
    size /= 2;
  for (; size < text.size(); size *= 2) {
    if (const BlockCutter::Cut early = find_cut(text.substr(0, size), false); early.size > 0) return early;
  }
  return find_cut(text, at_end);
}

}  // namespace tenon::formats
