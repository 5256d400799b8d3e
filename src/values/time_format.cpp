#include "values/time_format.h"

#include <fmt/format.h>

#include <algorithm>

#include "simd/scan.h"
#include "values/decimal.h"

namespace tenon {
namespace {

using Item = TimeFormat::Item;

constexpr Item directives[] = {{'Y', 4, '0'}, {'y', 2, '0'}, {'C', 2, '0'}, {'G', 4, '0'}, {'m', 2, '0'}, {'d', 2, '0'},
                               {'j', 3, '0'}, {'V', 2, '0'}, {'U', 2, '0'}, {'W', 2, '0'}, {'u', 1, '0'}, {'w', 1, '0'},
                               {'H', 2, '0'}, {'I', 2, '0'}, {'M', 2, '0'}, {'S', 2, '0'}, {'f'},         {'b'},
                               {'B'},         {'a'},         {'A'},         {'p'},         {'P'},         {'z'},
                               {'Z'},         {'s'}};

constexpr std::pair<char, std::string_view> shorthands[] = {
    {'F', "%Y-%m-%d"}, {'T', "%H:%M:%S"}, {'R', "%H:%M"}, {'D', "%m/%d/%y"}, {'r', "%I:%M:%S %p"}, {'h', "%b"},
    {'e', "%_d"},      {'k', "%_H"},      {'l', "%_I"},   {'n', "\n"},       {'t', "\t"}};

/// Gives what is wrong, or "".
std::string add_items(std::string_view pattern, std::vector<Item>& items) {
  for (TimeScanner scanner(pattern); !scanner.at_end();) {
    const std::string_view start = scanner.rest();
    if (!scanner.skip('%') || scanner.skip('%')) {
      items.push_back({.literal = start[0]});
      if (start[0] != '%') scanner.skip(start[0]);
      continue;
    }
    const char flag = std::string_view("-_0123456789.:").contains(scanner.peek()) ? scanner.peek() : '\0';
    if (flag) scanner.skip(flag);
    const char letter = scanner.peek();
    scanner.skip(letter);
    const auto* shorthand = std::ranges::find(shorthands, letter, &std::pair<char, std::string_view>::first);
    const Item* known = std::ranges::find(directives, letter, &Item::directive);
    if (!flag && shorthand != std::end(shorthands))
      add_items(shorthand->second, items);
    else if (!flag && known != std::end(directives))
      items.push_back(*known);
    else if ((flag == '.' && letter == 'f') || (flag == ':' && letter == 'z'))
      items.push_back({flag});
    else if (letter == 'f' && flag >= '1' && flag <= '9')
      items.push_back({'f', static_cast<uint8_t>(flag - '0')});
    else if (known != std::end(directives) && known->width && std::string_view("-_0").contains(flag))
      items.push_back({letter, known->width, flag == '-' ? '\0' : flag == '_' ? ' ' : '0'});
    else if (letter > ' ' && letter <= '~')
      return fmt::format("`{}` means nothing in a format", start.substr(0, start.size() - scanner.rest().size()));
    else
      return "a `%` in a format needs a letter after it, or a second `%`";
  }
  return {};
}

/// `unit` is in microseconds.
bool read_epoch(TimeScanner& scanner, int64_t unit, TimeParts& parts) {
  const bool negative = scanner.skip('-');
  if (!is_digit(scanner.peek())) return false;
  Int128 micros = 0;
  for (int digit = 0; fits_64_bits(micros) && scanner.number(1, 1, digit);) micros = micros * 10 + digit * unit;
  if (scanner.rest().size() > 1 && scanner.peek() == '.' && is_digit(scanner.rest()[1])) {
    scanner.skip('.');
    scanner.fraction(parts);
    micros += parts.micros * unit / micros_per_second;
    parts.too_fine |= parts.micros * unit % micros_per_second != 0;
  }
  if (negative) micros = -micros;
  if (!fits_64_bits(micros) || !micros_in_range(static_cast<int64_t>(micros))) return false;
  parts.set_local(static_cast<int64_t>(micros));
  parts.offset = 0;
  return true;
}

/// Reads one text, item by item.
struct Matching {
  TimeScanner scanner;
  TimeParts& parts;
  std::optional<bool> afternoon;
  int day_of_year = -1;

  /// A number that touches another must have all its digits, or `2024111` would have two readings.
  bool number(const Item& item, bool touches, int& value) {
    const int width = item.width - (item.pad == ' ' && scanner.skip(' '));
    return scanner.number(touches || item.directive == 'Y' || item.directive == 'y' ? width : 1, width, value);
  }

  bool read(const Item& item, bool touches) {
    int ignored = 0;
    switch (item.directive) {
      case 'Y':
        return number(item, touches, parts.year);
      case 'y':
        if (!number(item, touches, parts.year)) return false;
        parts.year += parts.year < 69 ? 2000 : 1900;
        return true;
      case 'm':
        return number(item, touches, parts.month);
      case 'd':
        return number(item, touches, parts.day);
      case 'j':
        return number(item, touches, day_of_year);
      case 'H':
      case 'I':
        return number(item, touches, parts.hour);
      case 'M':
        return number(item, touches, parts.minute);
      case 'S':
        return number(item, touches, parts.second);
      case 'u':
      case 'w':
        return number(item, touches, ignored);
      case '.':
        return !scanner.skip('.') || scanner.fraction(parts);
      case 'f': {
        const bool found = item.width ? scanner.fraction(parts, item.width) : scanner.fraction(parts);
        if (item.width) parts.too_fine = false;  // `%9f` asks for the digits past microseconds to be dropped.
        return found;
      }
      case 'b':
      case 'B':
        return scanner.month_name(parts.month);
      case 'a':
      case 'A':
        return scanner.weekday_name();
      case 'p':
      case 'P':
        return scanner.half_of_day(afternoon.emplace());
      case 'z':
      case ':':
        return scanner.offset(parts) || (scanner.zone(parts) && parts.offset);
      case 'Z':
        return scanner.zone(parts);
      case 's':
      case 'E':
        return read_epoch(scanner, micros_per_second, parts);
      case 'L':
        return read_epoch(scanner, 1000, parts);
      default:
        return false;
    }
  }

  bool finish() {
    if (afternoon && !parts.set_half_of_day(*afternoon)) return false;
    if (day_of_year >= 0) {
      const CivilDate date = civil_from_days(days_from_civil(parts.year, 1, 1) + day_of_year - 1);
      if (date.year != parts.year) return false;
      parts.month = date.month;
      parts.day = date.day;
    }
    return scanner.at_end();
  }
};

}  // namespace

std::expected<TimeFormat, std::string> TimeFormat::compile(std::string_view pattern) {
  if (simd::valid_utf8_prefix(pattern) < pattern.size()) return std::unexpected("the format is not UTF-8");
  TimeFormat format;
  format.pattern_ = pattern;
  if (pattern == "epoch_s" || pattern == "epoch_ms")
    format.items_ = {{pattern == "epoch_s" ? 'E' : 'L'}};
  else if (std::string problem = add_items(pattern, format.items_); !problem.empty())
    return std::unexpected(std::move(problem));
  return format;
}

char TimeFormat::find(std::string_view directives) const {
  for (const Item& item : items_)
    if (item.directive && directives.contains(item.directive)) return item.directive;
  return 0;
}

bool TimeFormat::read(std::string_view text, TimeParts& parts) const {
  Matching matching{TimeScanner(text), parts};
  for (size_t i = 0; i < items_.size(); ++i) {
    const Item& item = items_[i];
    if (item.directive) {
      const bool touches = (i > 0 && items_[i - 1].width) || (i + 1 < items_.size() && items_[i + 1].width);
      if (!matching.read(item, touches && item.pad && !(i == 0 && item.pad == ' '))) return false;
    } else if (item.literal == ' ') {
      matching.scanner.skip_spaces();
    } else if (!matching.scanner.skip(item.literal)) {
      return false;
    }
  }
  return matching.finish();
}

}  // namespace tenon
