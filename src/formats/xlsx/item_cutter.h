#pragma once

#include <string>

#include "formats/block_cutter.h"
#include "formats/xlsx/archive.h"

namespace tenon::formats::xlsx {

struct ItemBlock {
  /// Whole elements in valid UTF-8, with a NUL after them, once `check` has passed.
  std::string_view text() const { return bytes.text(); }
  void check(const std::string& file);

  TextBlock bytes;
  int64_t previous = 0;  ///< The number of the item before the block; 0 for none.
};

/// Hands out the long list in a part (the rows of a sheet, the shared strings) as blocks of whole items.
class ItemCutter {
 public:
  ItemCutter(const ReadSpec& spec, const Archive& archive, const std::string& part, std::string_view list,
             std::string_view item);

  /// False at the end of the list, once the part's checksum is known to be right.
  bool fetch(ItemBlock& block);

 private:
  size_t cut(std::string_view text, bool at_end);
  size_t cut_tag_by_tag(std::string_view text);
  /// The number of the last item in the text: its `r`, or one more than that of the item before it.
  int64_t last_number(std::string_view text) const;
  void drain();

  BlockCutter cutter_;
  std::string list_;
  std::string item_;
  std::string list_end_;    ///< Such as "</x:sheetData".
  std::string item_start_;  ///< Such as "<x:row".
  int64_t number_ = 0;
  bool list_ended_ = false;
};

}  // namespace tenon::formats::xlsx
