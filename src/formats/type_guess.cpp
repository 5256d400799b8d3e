#include "formats/type_guess.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "values/calendar.h"
#include "values/digits.h"
#include "values/utf8.h"

namespace tenon::formats {
namespace {

/// A number in JSON's spelling.
struct Digits {
  std::string_view whole;
  std::string_view fraction;
  std::string_view exponent;  ///< With its letter.
};

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<Digits> split_number(std::string_view text) {
  text.remove_prefix(text.starts_with('-'));
  Digits digits{.whole = take_digits(text)};
  if (digits.whole.empty() || (digits.whole.size() > 1 && digits.whole[0] == '0')) return std::nullopt;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    if ((digits.fraction = take_digits(text)).empty()) return std::nullopt;
  }
  if ((digits.exponent = text).empty()) return digits;
  if (ascii_lower(text[0]) != 'e' || text.size() < 2) return std::nullopt;
  text.remove_prefix(text[1] == '+' || text[1] == '-' ? 2 : 1);
  return !take_digits(text).empty() && text.empty() ? std::optional(digits) : std::nullopt;
}

std::string significant_digits(const Digits& digits) {
  std::string all = std::string(digits.whole) + std::string(digits.fraction);
  all.erase(all.find_last_not_of('0') + 1);
  return all.erase(0, all.find_first_not_of('0'));
}

/// Whether the nearest float prints as the same number.
bool survives_float(std::string_view text, const Digits& digits) {
  constexpr size_t always_kept = 15;
  if (digits.exponent.empty() && digits.whole.size() + digits.fraction.size() <= always_kept) return true;
  double value = 0;
  if (std::from_chars(text.begin(), text.end(), value).ec != std::errc()) return false;
  std::array<char, 32> printed;
  const char* end = std::to_chars(printed.begin(), printed.end(), value, std::chars_format::scientific).ptr;
  return significant_digits(*split_number({printed.data(), end})) == significant_digits(digits);
}

/// In `pattern`, 0 stands for any digit.
bool starts_like(std::string_view text, std::string_view pattern) {
  return std::ranges::equal(text.substr(0, pattern.size()), pattern,
                            [](char byte, char wanted) { return wanted == '0' ? is_digit(byte) : byte == wanted; });
}

int two_digits(std::string_view text, size_t at) { return (text[at] - '0') * 10 + text[at + 1] - '0'; }

bool is_time(std::string_view text) {
  if (!starts_like(text, "00:00:00") || two_digits(text, 0) > 23 || text[3] > '5' || text[6] > '5') return false;
  text.remove_prefix(8);
  return text.empty() ||
         (text.size() > 1 && starts_like(text, std::string_view(".000000").substr(0, text.size())) && text.size() <= 7);
}

/// An offset other than `Z` keeps its value text, since a timestamp would lose it.
Kind time_kind(std::string_view text) {
  if (is_time(text)) return Kind::Time;
  if (!starts_like(text, "0000-00-00") ||
      !is_valid_date(two_digits(text, 0) * 100 + two_digits(text, 2), two_digits(text, 5), two_digits(text, 8))) {
    return Kind::Text;
  }
  if (text.size() == 10) return Kind::Date;
  if (text[10] != 'T' && text[10] != ' ') return Kind::Text;
  const bool utc = text.ends_with('Z');
  text.remove_suffix(utc);
  if (!is_time(text.substr(11))) return Kind::Text;
  return utc ? Kind::Timestamp : Kind::DateTime;
}

}  // namespace

void ValueGuess::see_text(std::string_view text) {
  saw_unquoted_ = true;
  if (has(Kind::Text) || see_digits(text, false)) return;
  const bool is_bool = equals_ignoring_ascii_case(text, "true") || equals_ignoring_ascii_case(text, "false");
  add(is_bool ? Kind::Bool : time_kind(text));
}

void ValueGuess::see_string(std::string_view text) {
  if (!has(Kind::Text)) add(time_kind(text));
}

void ValueGuess::see_number(std::string_view text) {
  saw_unquoted_ = true;
  if (!see_digits(text, true)) add(Kind::Text);
}

void ValueGuess::see_kind(Kind kind) {
  saw_unquoted_ = true;
  add(kind);
}

bool ValueGuess::see_digits(std::string_view text, bool marked) {
  const std::optional<Digits> digits = split_number(text);
  if (!digits) return false;
  const bool negative_zero = text.starts_with("-0") && significant_digits(*digits).empty();
  int64_t whole = 0;
  Kind kind = Kind::Decimal;
  if (!digits->exponent.empty() || negative_zero) {
    // Codes such as 0E12 and 12E-3 only look like numbers. Programs write 1.5E3 or 1e-05.
    const bool signed_exponent = digits->exponent.starts_with("e-") || digits->exponent.starts_with("e+");
    if (!marked && digits->fraction.empty() && !signed_exponent) return false;
    kind = Kind::Float;
  } else if (digits->fraction.empty()) {
    const bool fits = text.size() <= 18 || std::from_chars(text.begin(), text.end(), whole).ec == std::errc();
    if (!fits && !marked) return false;
    kind = fits ? Kind::Int : Kind::Decimal;
  }
  add(kind);
  const int scale = static_cast<int>(digits->fraction.size());
  whole_digits_ = std::max(whole_digits_, digits->whole == "0" ? 0 : static_cast<int>(digits->whole.size()));
  least_scale_ = std::min(least_scale_, scale);
  most_scale_ = std::max(most_scale_, scale);
  fits_float_ = fits_float_ && survives_float(text, *digits);
  return true;
}

void ValueGuess::merge(const ValueGuess& other) {
  kinds_ |= other.kinds_;
  whole_digits_ = std::max(whole_digits_, other.whole_digits_);
  least_scale_ = std::min(least_scale_, other.least_scale_);
  most_scale_ = std::max(most_scale_, other.most_scale_);
  fits_float_ &= other.fits_float_;
  saw_unquoted_ |= other.saw_unquoted_;
}

Type ValueGuess::type(Kind mixed) const {
  const int numbers = has(Kind::Int) + has(Kind::Decimal) + has(Kind::Float);
  if (empty()) return Kind::Text;
  if (std::popcount(kinds_) == numbers) return number_type(mixed);
  if (std::has_single_bit(kinds_)) return static_cast<Kind>(std::countr_zero(kinds_));
  return only_strings() ? Kind::Text : mixed;
}

Type ValueGuess::number_type(Kind mixed) const {
  // Amounts have few places. Many places that vary are measurements, which a decimal would pad with zeros.
  constexpr int most_places_of_amount = 6;
  constexpr int usual_precision = 18;
  if (!has(Kind::Decimal) && !has(Kind::Float)) return Kind::Int;
  const int digits = whole_digits_ + most_scale_;
  const bool fits_decimal = !has(Kind::Float) && digits <= max_precision;
  const bool measured = most_scale_ > most_places_of_amount && least_scale_ != most_scale_;
  if (fits_float_ && (measured || !fits_decimal)) return Kind::Float;
  if (!fits_decimal) return mixed;
  return Type::decimal(digits <= usual_precision ? usual_precision : max_precision, most_scale_);
}

}  // namespace tenon::formats
