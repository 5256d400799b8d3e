#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "formats/format.h"
#include "formats/xlsx/archive.h"
#include "formats/xlsx/number_format.h"

namespace tenon::formats::xlsx {

/// All that is needed to read the cells of one sheet. Once it is made, many threads may ask about cells.
class Workbook {
 public:
  enum class Extent : uint8_t { SheetNames, Cells };

  /// Picks the sheet by `sheet:`.
  Workbook(const ReadSpec& spec, io::Input& input, Extent extent = Extent::Cells);

  const Archive& archive() const { return archive_; }
  const std::string& sheet_name() const { return sheet_name_; }
  const std::string& sheet_part() const { return sheet_part_; }
  /// Every sheet with cells, in quotes and with commas between; "" if there is only one.
  std::string list_sheets() const;

  bool counts_from_1904() const { return from_1904_; }
  NumberFormat format_of(uint32_t style) const { return style < formats_.size() ? formats_[style] : NumberFormat{}; }

  size_t string_count() const { return ends_.size() / sizeof(uint64_t) - 1; }
  /// It has padding.
  std::string_view shared_string(size_t index) const {
    uint64_t bounds[2];
    std::memcpy(bounds, ends_.data() + index * sizeof(uint64_t), sizeof bounds);
    return {strings_.data() + bounds[0], bounds[1] - bounds[0]};
  }
  /// Call it now and then, so that shared strings that are on disk do not gather in memory.
  void release_pages() const;

 private:
  struct Relation {
    std::string id;
    std::string kind;  ///< The last word of its type, such as "worksheet".
    std::string part;
  };

  std::vector<Relation> relations_of(const std::string& part) const;
  void choose_sheet(const std::string& part, const std::vector<Relation>& relations, const Options& options);
  void read_styles(const std::string& part);
  void read_strings(const ReadSpec& spec, const std::string& part);
  void add_string(std::string_view text);

  Archive archive_;
  std::vector<std::string> sheet_names_;
  std::string sheet_name_;
  std::string sheet_part_;
  bool from_1904_ = false;
  std::vector<NumberFormat> formats_;
  Spool string_spool_;
  Spool end_spool_;
  std::string_view strings_;
  std::string_view ends_;
};

}  // namespace tenon::formats::xlsx
