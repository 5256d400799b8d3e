#include "functions/character_map.h"

#include "values/utf8.h"

namespace tenon::functions {

std::string utf8_of(char32_t code) {
  char bytes[4];
  return {bytes, encode_utf8(bytes, code)};
}

const CharacterMap::Page& CharacterMap::fill_page(size_t number) const {
  const std::lock_guard lock(mutex_);
  if (const Page* page = pages_[number].load()) return *page;
  Page& page = filled_.emplace_back();
  for (size_t i = 0; i < page_size; ++i) {
    const auto code = static_cast<char32_t>(number * page_size + i);
    std::string result = rule_(code);
    if (result.size() > std::min(sizeof Entry::bytes, growth * utf8_of(code).size())) result = utf8_of(code);
    page[i].size = static_cast<uint8_t>(result.copy(page[i].bytes, result.size()));
  }
  pages_[number].store(&page, std::memory_order_release);
  return page;
}

}  // namespace tenon::functions
