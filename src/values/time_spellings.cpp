#include "values/time_spellings.h"

#include <span>

#include "values/decimal.h"

namespace tenon {
namespace {

size_t count_digits(std::string_view text) { return std::min(text.find_first_not_of("0123456789"), text.size()); }

bool skip_word_gap(TimeScanner& scanner) {
  const bool mark = scanner.skip('-') || scanner.skip('/') || scanner.skip('.') || scanner.skip(',');
  return scanner.skip_spaces() || mark;
}

void skip_ordinal(TimeScanner& scanner) {
  for (const std::string_view ending : {"st", "nd", "rd", "th"})
    if (scanner.skip(ending)) return;
}

Recognized scan_last_year(TimeScanner& scanner, TimeParts& parts) {
  if (scanner.number(4, 4, parts.year)) return Recognized::Yes;
  return scanner.number(2, 2, parts.year) ? Recognized::ShortYear : Recognized::No;
}

/// `2024-03-25`, `2024/3/25`, `2024-Mar-25`, `2024年3月25日` and, where no other order makes sense, `20240325`.
bool scan_year_first(TimeScanner& scanner, TimeParts& parts) {
  scanner.number(4, 4, parts.year);
  if (scanner.number(2, 2, parts.month)) return scanner.number(2, 2, parts.day) && parts.year >= 1300;
  if (scanner.skip("年"))
    return scanner.number(1, 2, parts.month) && scanner.skip("月") && scanner.number(1, 2, parts.day) &&
           scanner.skip("日");
  const char mark = scanner.peek();
  return (mark == '-' || mark == '/' || mark == '.') && scanner.skip(mark) &&
         (scanner.number(1, 2, parts.month) || scanner.month_name(parts.month)) && scanner.skip(mark) &&
         scanner.number(1, 2, parts.day);
}

/// `25.03.2024`, `31 Dec 2024`, `31-Dec-2024`, and the doubtful `03/04/2024`.
Recognized scan_day_first(TimeScanner& scanner, TimeParts& parts) {
  scanner.number(1, 2, parts.day);
  skip_ordinal(scanner);
  const char mark = scanner.peek();
  const bool gap = skip_word_gap(scanner);
  if (scanner.month_name(parts.month)) {
    skip_word_gap(scanner);
    return scan_last_year(scanner, parts);
  }
  if (!gap || mark == ',' || !scanner.number(1, 2, parts.month) || !scanner.skip(mark)) return Recognized::No;
  scanner.skip_spaces();
  const Recognized year = scan_last_year(scanner, parts);
  return year == Recognized::Yes && mark != '.' ? Recognized::DayOrMonthFirst : year;
}

Recognized scan_date(TimeScanner& scanner, TimeParts& parts) {
  if (!is_digit(scanner.peek()) && scanner.weekday_name()) skip_word_gap(scanner);
  const size_t digits = count_digits(scanner.rest().substr(0, 4));
  if (digits == 4) return scan_year_first(scanner, parts) ? Recognized::Yes : Recognized::No;
  if (digits > 0) return scan_day_first(scanner, parts);
  if (!scanner.month_name(parts.month) || !skip_word_gap(scanner) || !scanner.number(1, 2, parts.day))
    return Recognized::No;
  skip_ordinal(scanner);
  return skip_word_gap(scanner) ? scan_last_year(scanner, parts) : Recognized::No;
}

/// `packed` also allows `140509`.
bool scan_time(TimeScanner& scanner, TimeParts& parts, bool packed) {
  if (!scanner.number(1, 2, parts.hour)) return false;
  const bool colons = scanner.skip(':');
  if (!(colons || packed) || !scanner.number(2, 2, parts.minute)) return false;
  if (colons ? scanner.skip(':') : is_digit(scanner.peek())) {
    if (!scanner.number(2, 2, parts.second)) return false;
    if ((scanner.skip('.') || scanner.skip(',')) && !scanner.fraction(parts)) return false;
  }
  if (scanner.at_end() || (scanner.offset(parts) && scanner.at_end())) return true;
  scanner.skip_spaces();
  if (bool afternoon = false; scanner.half_of_day(afternoon) && !parts.set_half_of_day(afternoon)) return false;
  scanner.skip_spaces();
  return scanner.at_end() || (scanner.zone(parts) && scanner.at_end());
}

using Unit = std::pair<std::string_view, int64_t>;

/// Adds up a duration.
struct Amounts {
  TimeScanner scanner;
  Int128 micros = 0;
  int count = 0;
  bool too_fine = false;

  /// Adds a number if this unit's name follows it.
  bool add(const Unit& unit) {
    TimeScanner ahead = scanner;
    Int128 whole = 0;
    TimeParts fraction;
    if (!is_digit(ahead.peek())) return false;
    for (int digit = 0; ahead.number(1, 1, digit);) whole = std::min(whole * 10 + digit, powers_of_ten[20]);
    if ((ahead.skip('.') || ahead.skip(',')) && !ahead.fraction(fraction)) return false;
    if (!ahead.skip(unit.first) || (unit.first == "m" && ahead.skip("s"))) return false;
    const Int128 millionths = (whole * micros_per_second + fraction.micros) * unit.second;
    too_fine |= fraction.too_fine || millionths % micros_per_second != 0;
    micros += millionths / micros_per_second;
    scanner = ahead;
    ++count;
    return true;
  }

  void add_iso() {
    add({"W", 7 * micros_per_day});
    add({"D", micros_per_day});
    if (!scanner.skip("T")) return;
    count = 0;
    for (const Unit& unit : {Unit{"H", micros_per_hour}, {"M", micros_per_minute}, {"S", micros_per_second}}) add(unit);
  }

  void add_plain() {
    if (add({":", micros_per_hour})) {
      TimeParts parts;
      const bool whole = scanner.number(2, 2, parts.minute) && scanner.skip(':') &&
                         scanner.number(2, 2, parts.second) && (!scanner.skip('.') || scanner.fraction(parts));
      count = whole && parts.is_valid();
      micros += parts.time();
      too_fine |= parts.too_fine;
      return;
    }
    for (const Unit& unit : {Unit{"d", micros_per_day},
                             {"h", micros_per_hour},
                             {"m", micros_per_minute},
                             {"s", micros_per_second},
                             {"ms", 1000}})
      if (add(unit)) scanner.skip_spaces();
  }
};

}  // namespace

Recognized recognize_date(std::string_view text, TimeParts& parts) {
  TimeScanner scanner(text);
  const Recognized date = scan_date(scanner, parts);
  if (date == Recognized::No || scanner.at_end()) return date;
  if (TimeScanner ahead = scanner; ahead.offset(parts) && ahead.at_end()) return date;  // XML Schema allows it.
  const bool iso = scanner.skip('T') || scanner.skip('t');
  if (!iso) scanner.skip(',');
  return (iso || scanner.skip_spaces()) && scan_time(scanner, parts, iso) ? date : Recognized::No;
}

bool recognize_time(std::string_view text, TimeParts& parts) {
  TimeScanner scanner(text);
  return scan_time(scanner, parts, false);
}

Reading<int64_t> read_duration(std::string_view text) {
  Amounts amounts{TimeScanner(text)};
  const bool negative = amounts.scanner.skip('-');
  if (amounts.scanner.skip("P")) {
    amounts.add({"Y", 0});
    amounts.add({"M", 0});
    const std::string_view calendar_part = text.substr(0, text.size() - amounts.scanner.rest().size());
    if (calendar_part.find_first_of("123456789") != std::string_view::npos)
      return misread(codes::invalid_time, "is not a duration: months and years have no fixed length");
    amounts.add_iso();
  } else {
    amounts.add_plain();
  }
  if (amounts.count == 0 || !amounts.scanner.at_end())
    return misread(codes::invalid_time, "is not a duration, such as PT1H30M, 90s or 1:30:00");
  if (amounts.too_fine) return misread(codes::does_not_fit, "is finer than a microsecond");
  const Int128 micros = negative ? -amounts.micros : amounts.micros;
  if (!fits_64_bits(micros)) return misread(codes::does_not_fit, "is too long for a duration");
  return static_cast<int64_t>(micros);
}

}  // namespace tenon
