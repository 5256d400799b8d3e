#pragma once

#include <array>
#include <atomic>
#include <cstring>
#include <deque>
#include <functional>
#include <mutex>
#include <string>

namespace tenon::functions {

/// What each code point becomes. A rule is slow, so it is asked once for each, a page at a time as the text needs
/// them. Many threads may use one map.
class CharacterMap {
 public:
  /// No code point becomes more than this many times its bytes.
  static constexpr size_t growth = 4;

  explicit CharacterMap(std::function<std::string(char32_t)> rule) : rule_(std::move(rule)) {}

  /// Gives the end of what it wrote, and may spoil 16 bytes after that.
  char* write(char* out, char32_t code) const {
    const Page* page = pages_[code / page_size].load(std::memory_order_acquire);
    const Entry& entry = (page ? *page : fill_page(code / page_size))[code % page_size];
    std::memcpy(out, &entry, sizeof entry);
    return out + entry.size;
  }

 private:
  static constexpr size_t page_size = 128;

  struct Entry {
    char bytes[15];
    uint8_t size;
  };
  using Page = std::array<Entry, page_size>;

  const Page& fill_page(size_t number) const;

  std::function<std::string(char32_t)> rule_;
  mutable std::array<std::atomic<const Page*>, 0x110000 / page_size> pages_{};
  mutable std::deque<Page> filled_;
  mutable std::mutex mutex_;
};

std::string utf8_of(char32_t code);

}  // namespace tenon::functions
