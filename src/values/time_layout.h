#pragma once

#include <array>
#include <optional>

#include "simd/short_text.h"
#include "values/time_format.h"

namespace tenon {

/// The quick way to read a format whose every part has its place, such as `%d/%m/%Y`: two vector comparisons check
/// all the digits and literals. It takes only the tidiest spelling, and leaves the rest to `TimeFormat::read`.
class TimeLayout {
 public:
  /// Nothing for a format with no fixed places.
  static std::optional<TimeLayout> of(const TimeFormat& format);

  size_t size() const { return size_; }

  /// Whether padded text starts with this layout.
  bool starts(const char* text) const {
    const simd::Matches first = simd::load(text) - lowest_[0] <= range_[0];
    const simd::Matches second = simd::load(text + simd::chunk_size) - lowest_[1] <= range_[1];
    return simd::bits(first & second) == 0xFFFF;
  }

  /// For text that `starts` took.
  [[gnu::always_inline]] void read_date(const char* text, TimeParts& parts) const {
    if (year_ != absent) parts.year = pair(text + year_) * 100 + pair(text + year_ + 2);
    if (month_ != absent) parts.month = named_month_ ? find_month(text + month_) : pair(text + month_);
    if (day_ != absent) parts.day = pair(text + day_);
  }
  [[gnu::always_inline]] bool read_time(const char* text, TimeParts& parts) const {
    if (hour_ != absent) parts.hour = pair(text + hour_);
    if (minute_ != absent) parts.minute = pair(text + minute_);
    if (second_ != absent) parts.second = pair(text + second_);
    if (offset_ == absent) return true;
    const int seconds = pair(text + offset_ + 1) * 3600 + pair(text + offset_ + 3) * 60;
    parts.offset = text[offset_] == '-' ? -seconds : seconds;
    return text[offset_] != ',' && seconds < 24 * 3600;  // The comma lies between `+` and `-`.
  }
  bool has_time() const { return (hour_ & minute_ & second_ & offset_) != absent; }

 private:
  static constexpr uint8_t absent = 0xFF;

  static int pair(const char* digits) { return digits[0] * 10 + digits[1] - 11 * '0'; }
  /// For "Jan" to "Dec"; otherwise 0.
  static int find_month(const char* name);

  /// Adds bytes that may each run from the one in `lowest` to the one in `highest`, and gives their place.
  uint8_t add(std::string_view lowest, std::string_view highest);

  std::array<simd::Chunk, 2> lowest_{};
  std::array<simd::Chunk, 2> range_{~simd::Chunk{}, ~simd::Chunk{}};
  size_t size_ = 0;
  uint8_t year_ = absent, month_ = absent, day_ = absent;
  uint8_t hour_ = absent, minute_ = absent, second_ = absent, offset_ = absent;
  bool named_month_ = false;
};

}  // namespace tenon
