#include "values/time_layout.h"

namespace tenon {
namespace {

constexpr uint32_t letters_of(std::string_view name) { return name[0] | name[1] << 8 | name[2] << 16; }
/// No two months share a slot.
constexpr size_t slot_of(uint32_t letters) { return ((letters >> 8) + (letters >> 16)) & 31; }

constexpr auto months_by_slot = [] {
  std::array<std::pair<uint32_t, int>, 32> months{};
  for (int month = 1; month <= 12; ++month) {
    const uint32_t letters = letters_of(month_names[month - 1]);
    months[slot_of(letters)] = {letters, month};
  }
  return months;
}();

}  // namespace

int TimeLayout::find_month(const char* name) {
  const auto letters = static_cast<uint32_t>(load_word(name) & 0xFFFFFF);
  const auto [expected, month] = months_by_slot[slot_of(letters)];
  return letters == expected ? month : 0;
}

uint8_t TimeLayout::add(std::string_view lowest, std::string_view highest) {
  const size_t place = size_;
  for (size_t i = 0; i < lowest.size(); ++i, ++size_) {
    if (size_ >= 2 * simd::chunk_size) continue;
    lowest_[size_ / simd::chunk_size][size_ % simd::chunk_size] = static_cast<uint8_t>(lowest[i]);
    range_[size_ / simd::chunk_size][size_ % simd::chunk_size] = static_cast<uint8_t>(highest[i] - lowest[i]);
  }
  return static_cast<uint8_t>(place);
}

std::optional<TimeLayout> TimeLayout::of(const TimeFormat& format) {
  TimeLayout layout;
  for (const TimeFormat::Item& item : format.items()) {
    switch (item.directive) {
      case 0:
        layout.add({&item.literal, 1}, {&item.literal, 1});
        break;
      case 'Y':
        layout.year_ = layout.add("0000", "9999");
        break;
      case 'm':
      case 'b':
        layout.named_month_ = item.directive == 'b';
        layout.month_ = layout.named_month_ ? layout.add("Aaa", "Zzz") : layout.add("00", "19");
        break;
      case 'd':
        layout.day_ = layout.add("00", "39");
        break;
      case 'H':
        layout.hour_ = layout.add("00", "29");
        break;
      case 'M':
        layout.minute_ = layout.add("00", "59");
        break;
      case 'S':
        layout.second_ = layout.add("00", "59");
        break;
      case 'z':
        layout.offset_ = layout.add("+0000", "-2959");
        break;
      default:
        return std::nullopt;
    }
  }
  if (layout.size_ == 0 || layout.size_ > 2 * simd::chunk_size) return std::nullopt;
  return layout;
}

}  // namespace tenon
