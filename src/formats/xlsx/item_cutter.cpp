#include "formats/xlsx/item_cutter.h"

#include <fmt/format.h>

#include <cstring>

#include "formats/xlsx/tag_scanner.h"
#include "simd/scan.h"

namespace tenon::formats::xlsx {
namespace {

constexpr size_t npos = std::string_view::npos;

/// The place of the last tag that starts so, and has no longer name. It looks for the last letter, which is rarer
/// than `<`.
size_t find_last_tag(std::string_view text, std::string_view start) {
  for (size_t size = text.size(); size > start.size();) {
    const auto* letter = static_cast<const char*>(::memrchr(text.data(), start.back(), size - 1));
    if (!letter) break;
    size = static_cast<size_t>(letter - text.data()) + 1;
    if (text.substr(0, size).ends_with(start) && std::string_view(">/ \t\r\n").contains(text[size]))
      return size - start.size();
  }
  return npos;
}

/// Whether there is a comment, CDATA or an instruction, in which `<` starts no tag.
bool has_raw_text(std::string_view text) {
  for (const char mark : {'!', '?'})
    for (size_t at = text.find(mark, 1); at != npos; at = text.find(mark, at + 1))
      if (text[at - 1] == '<') return true;
  return false;
}

}  // namespace

void ItemBlock::check(const std::string& file) {
  if (simd::valid_utf8_prefix(text()) < text().size()) throw damaged(file, "its text is not UTF-8");
  bytes.bytes.data()[bytes.bytes.size()] = '\0';
}

ItemCutter::ItemCutter(const ReadSpec& spec, const Archive& archive, const std::string& part, std::string_view list,
                       std::string_view item)
    : cutter_(spec, archive.open(part)), list_(list), item_(item) {
  do {
    TagScanner scanner(cutter_.ahead(), cutter_.file());
    for (Tag tag; scanner.next(tag);) {
      if (!tag.opens(list)) continue;
      list_end_ = fmt::format("</{}{}", tag.prefix, list);
      item_start_ = fmt::format("<{}{}", tag.prefix, item);
      list_ended_ = tag.is_empty;
      cutter_.skip(cutter_.ahead().size() - scanner.rest().size());
      return;
    }
  } while (cutter_.read_ahead());
  throw damaged(spec.file, fmt::format("the part {} has no `{}`", quote_value(part), list));
}

int64_t ItemCutter::last_number(std::string_view text) const {
  int64_t unnumbered = 0;
  for (size_t start; (start = find_last_tag(text, item_start_)) != npos; ++unnumbered) {
    Tag tag;
    if (TagScanner(text.substr(start), cutter_.file()).next(tag))
      if (const auto number = tag.attribute("r")) return parse_count(*number).value_or(0) + unnumbered;
    text = text.substr(0, start);
  }
  return number_ + unnumbered;
}

size_t ItemCutter::cut_tag_by_tag(std::string_view text) {
  TagScanner scanner(text, cutter_.file());
  size_t size = 0;
  int64_t number = number_;
  for (Tag tag; !list_ended_ && scanner.next(tag);) {
    list_ended_ = tag.closes(list_);
    if (!list_ended_ && !tag.opens(item_)) continue;
    size = static_cast<size_t>(tag.start - text.data());
    number_ = number;
    if (const auto given = tag.attribute("r"))
      number = parse_count(*given).value_or(0);
    else
      ++number;
  }
  return list_ended_ ? text.size() - scanner.rest().size() : size;
}

size_t ItemCutter::cut(std::string_view text, bool at_end) {
  size_t size = find_last_tag(text, item_start_);
  const bool may_end = size == npos || find_last_tag(text.substr(size), list_end_) != npos;
  if (may_end || at_end || has_raw_text(text))
    size = cut_tag_by_tag(text);
  else if (item_ == "row")
    number_ = last_number(text.substr(0, size));
  if (at_end && !list_ended_ && size == 0) throw damaged(cutter_.file(), fmt::format("its `{}` is cut off", list_));
  return size;
}

void ItemCutter::drain() {
  do cutter_.skip(cutter_.ahead().size());
  while (cutter_.read_ahead());
}

bool ItemCutter::fetch(ItemBlock& block) {
  if (list_ended_) {
    drain();
    return false;
  }
  block.previous = number_;
  if (cutter_.fetch(block.bytes, [this](std::string_view text, bool at_end) {
        return BlockCutter::Cut{cut(text, at_end), 0};
      }))
    return true;
  throw damaged(cutter_.file(), fmt::format("its `{}` is cut off", list_));
}

}  // namespace tenon::formats::xlsx
