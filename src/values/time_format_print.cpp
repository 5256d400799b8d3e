#include <algorithm>

#include "values/print.h"
#include "values/time_format.h"

namespace tenon {
namespace {

/// No directive prints more.
constexpr size_t most_directive_bytes = 24;

char* print_word(char* out, std::string_view word) { return out + word.copy(out, most_directive_bytes); }

char* print_offset(char* out, int offset, bool colons) {
  const auto size = static_cast<uint32_t>(std::abs(offset));
  *out = offset < 0 ? '-' : '+';
  out = print_digits(out + 1, size / 3600, 2);
  // Offsets from before standard time have seconds, which only the form with colons can hold.
  if (colons || size % 60) *out++ = ':';
  out = print_digits(out, size / 60 % 60, 2);
  if (size % 60 == 0) return out;
  *out = ':';
  return print_digits(out + 1, size % 60, 2);
}

/// With `places` digits after the point, less the zeros at their end.
char* print_epoch(char* out, int64_t instant, int places) {
  out = print_decimal(out, instant, places);
  while (out[-1] == '0') --out;
  return out - (out[-1] == '.');
}

int day_of_year(int64_t days) { return static_cast<int>(days - days_from_civil(civil_from_days(days).year, 1, 1)) + 1; }

int number_for(char directive, const TimeParts& parts, int64_t days) {
  switch (directive) {
    case 'Y':
      return parts.year;
    case 'y':
      return parts.year % 100;
    case 'C':
      return parts.year / 100;
    case 'm':
      return parts.month;
    case 'd':
      return parts.day;
    case 'H':
      return parts.hour;
    case 'I':
      return (parts.hour + 11) % 12 + 1;
    case 'M':
      return parts.minute;
    case 'S':
      return parts.second;
    case 'j':
      return day_of_year(days);
    case 'u':
      return weekday_of(days);
    case 'w':
      return weekday_of(days) % 7;
    case 'U':
      return (day_of_year(days) + 6 - weekday_of(days) % 7) / 7;
    case 'W':
      return (day_of_year(days) + 7 - weekday_of(days)) / 7;
    default: {
      const int64_t thursday = days + 4 - weekday_of(days);  // An ISO week belongs to the year of its Thursday.
      return directive == 'G' ? civil_from_days(thursday).year : (day_of_year(thursday) + 6) / 7;
    }
  }
}

char* print_number(char* out, const TimeFormat::Item& item, int number) {
  if (!item.pad || number < 0 || number > 9999) return print_int(out, number);
  char* end = print_digits(out, static_cast<uint32_t>(number), item.width);
  for (; item.pad == ' ' && out + 1 < end && *out == '0'; ++out) *out = ' ';
  return end;
}

}  // namespace

size_t TimeFormat::most_bytes() const {
  size_t bytes = 0;
  for (const Item& item : items_) bytes += !item.directive ? 1 : item.width ? item.width + 3 : most_directive_bytes;
  return bytes;
}

char* TimeFormat::print(char* out, int64_t local, int offset, std::string_view abbreviation) const {
  TimeParts parts;
  parts.set_local(local);
  const int64_t days = floor_div(local, micros_per_day);
  const int64_t instant = local - offset * micros_per_second;
  for (const Item& item : items_) {
    switch (item.directive) {
      case 0:
        *out++ = item.literal;
        break;
      case 'f':
        store_word(print_digits(out, static_cast<uint32_t>(parts.micros), 6), each_byte('0'));
        out += item.width ? item.width : 6;
        break;
      case '.':
        out = print_fraction(out, static_cast<uint32_t>(parts.micros));
        break;
      case 'b':
      case 'B':
        out = print_word(out, month_names[parts.month - 1].substr(0, item.directive == 'b' ? 3 : 9));
        break;
      case 'a':
      case 'A':
        out = print_word(out, weekday_names[weekday_of(days) - 1].substr(0, item.directive == 'a' ? 3 : 9));
        break;
      case 'p':
        out = print_word(out, parts.hour < 12 ? "AM" : "PM");
        break;
      case 'P':
        out = print_word(out, parts.hour < 12 ? "am" : "pm");
        break;
      case 'z':
      case ':':
        out = print_offset(out, offset, item.directive == ':');
        break;
      case 'Z':
        out = print_word(out, abbreviation);
        break;
      case 's':
        out = print_int(out, floor_div(instant, micros_per_second));
        break;
      case 'E':
      case 'L':
        out = print_epoch(out, instant, item.directive == 'E' ? 6 : 3);
        break;
      default:
        out = print_number(out, item, number_for(item.directive, parts, days));
    }
  }
  return out;
}

}  // namespace tenon
