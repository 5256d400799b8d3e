#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <string_view>
#include <vector>

#include "values/time_scanner.h"

namespace tenon {

/// A compiled `format:`: a strftime pattern, "epoch_s" or "epoch_ms".
class TimeFormat {
 public:
  struct Item {
    /// The letter after `%`, or 0 for a literal. `L` stands for epoch milliseconds, `E` for epoch seconds with a
    /// fraction, `:` for `%:z` and `.` for `%.f`.
    char directive = 0;
    uint8_t width = 0;  ///< Of a number.
    char pad = 0;       ///< '0', ' ', or 0 for none.
    char literal = 0;
  };

  /// Or what is wrong with the pattern.
  static std::expected<TimeFormat, std::string> compile(std::string_view pattern);

  const std::string& pattern() const { return pattern_; }
  const std::vector<Item>& items() const { return items_; }
  /// The first of these directives that it has, or 0.
  char find(std::string_view directives) const;
  bool is_epoch() const { return find("sEL"); }

  /// Fills in the parts that the pattern has. False unless all of the text fits it.
  bool read(std::string_view text, TimeParts& parts) const;

  size_t most_bytes() const;
  /// Writes a local time as the functions of print.h do. `offset` is in seconds east of UTC.
  char* print(char* out, int64_t local, int offset, std::string_view abbreviation) const;

 private:
  std::string pattern_;
  std::vector<Item> items_;
};

}  // namespace tenon
