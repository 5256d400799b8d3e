#include "values/number_reader.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <cmath>

#include "simd/short_text.h"
#include "values/utf8.h"

namespace tenon {
namespace {

constexpr size_t npos = std::string_view::npos;

bool remove_prefix(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

bool is_digits(std::string_view text) { return std::ranges::all_of(text, is_digit); }

/// The character at the start of the text.
std::string_view first_character(std::string_view text) { return text.substr(0, code_point_size(text[0])); }

bool is_space(std::string_view mark) { return mark == " " || mark == "\u00A0" || mark == "\u202F" || mark == "\u2009"; }

bool can_group(std::string_view mark) {
  return mark == "," || mark == "." || mark == "'" || mark == "’" || is_space(mark);
}

/// Whether the marks stand where thousands end: `12,345,678`, or `1,23,45,678` as in India.
bool is_grouped(std::string_view whole, std::string_view mark) {
  const size_t first = whole.find(mark);
  if (first == 0 || first > 3 || whole[0] == '0' || !is_digits(whole.substr(0, first))) return false;
  size_t inner_size = 0;
  for (whole.remove_prefix(first); remove_prefix(whole, mark);) {
    const size_t size = std::min(whole.find(mark), whole.size());
    if (!is_digits(whole.substr(0, size))) return false;
    if (size == whole.size()) return size == 3;
    if (!inner_size) inner_size = size;
    if (size != inner_size || size < std::max<size_t>(first, 2) || size > 3) return false;
    whole.remove_prefix(size);
  }
  return false;
}

/// Takes `e-5` off the end, and gives it.
std::string_view take_exponent(std::string_view& text) {
  const size_t start = text.find_last_of("eE");
  if (start == npos) return {};
  std::string_view digits = text.substr(start + 1);
  if (!remove_prefix(digits, "-")) remove_prefix(digits, "+");
  if (digits.empty() || !is_digits(digits)) return {};
  const std::string_view exponent = text.substr(start);
  text = text.substr(0, start);
  return exponent;
}

/// The value of `e-5`, held within what any text could make up for.
int64_t exponent_value(std::string_view exponent) {
  int64_t size = 0;
  for (const char byte : exponent)
    if (is_digit(byte)) size = std::min<int64_t>(size * 10 + (byte - '0'), int64_t{1} << 40);
  return exponent.contains('-') ? -size : size;
}

}  // namespace

NumberReader::NumberReader(const Type& type, const Spelling& spelling, Dialect dialect)
    : type_(type),
      decimal_(spelling.decimal),
      thousands_(spelling.thousands),
      implied_(spelling.implied),
      semicolons_(dialect.semicolons) {
  if (dialect.strict_numbers && !decimal_ && !thousands_) {
    decimal_ = ".";
    thousands_ = "";
  }
  constexpr uint32_t any = ~1U;
  constexpr uint32_t not_three = any & ~(1U << 3);
  if (implied_) {
    implied_places_ = static_cast<size_t>(type.scale());
  } else if (decimal_) {
    places_after_point_ = decimal_ == "." ? any : 0;
    places_after_comma_ = decimal_ == "," ? any : 0;
  } else {
    places_after_point_ = semicolons_ ? not_three : any;
    places_after_comma_ = not_three;
  }
  const int most_digits = std::min(type.precision(), 18);
  for (int places = type.scale(), missing = 0; places >= 0 && missing <= most_digits; --places, ++missing)
    factors_[places] = {static_cast<uint64_t>(powers_of_ten[missing]),
                        static_cast<uint64_t>(powers_of_ten[most_digits - missing])};
}

bool NumberReader::join_many(const char* digits, size_t count, uint64_t& size) {
  const size_t first = (count - 1) % 8 + 1;
  bool valid = join(first_digits(digits, first), size);
  for (size_t at = first; at < count; at += 8) {
    uint64_t next = 0;
    valid &= join(first_digits(digits + at, 8), next);
    size = size * 100'000'000 + next;
  }
  return valid;
}

bool NumberReader::read_long_decimal(std::string_view text, Int128& units) const {
  const bool negative = remove_prefix(text, "-");
  if (text.empty() || text.size() > 18) return false;
  const size_t mark = simd::find_first(text, [](simd::Chunk chunk) { return chunk - '0' > 9; });
  uint64_t size = 0;
  if (mark == 0 || !join_many(text.data(), mark, size)) return false;
  if (mark == text.size()) return scale_up(size, implied_places_, negative, units);
  const size_t places = text.size() - mark - 1;
  uint64_t fraction = 0;
  return is_sure_mark(text[mark], places) && join_many(text.data() + mark + 1, places, fraction) &&
         scale_up(size * static_cast<uint64_t>(powers_of_ten[places]) + fraction, places, negative, units);
}

bool NumberReader::read_grouped_quickly(std::string_view text, Int128& units) const {
  const bool negative = remove_prefix(text, "-");
  if (text.size() < 7 || text.size() > 18 || implied_ || text[0] == '0') return false;
  const size_t first = std::countr_zero(non_digits(load_word(text.data()) ^ each_byte('0'))) / 8;
  if (first == 0 || first > 3 || (text[first] != ',' && text[first] != '.')) return false;
  const char group = text[first];
  const char mark = group == ',' ? '.' : ',';
  if ((decimal_ && !decimal_->starts_with(mark)) || (thousands_ && !thousands_->starts_with(group))) return false;
  uint64_t size = join_digits(first_digits(text.data(), first));
  uint64_t part = 0;
  for (text.remove_prefix(first); text.size() > 4 && text[0] == group; text.remove_prefix(4)) {
    if (!join(first_digits(text.data() + 1, 3), part)) return false;
    size = size * 1000 + part;
  }
  const size_t places = text.size() - 1;
  return text[0] == mark && places > 0 && join_many(text.data() + 1, places, part) &&
         scale_up(size * static_cast<uint64_t>(powers_of_ten[places]) + part, places, negative, units);
}

bool NumberReader::read_float_quickly(std::string_view text, double& value) const {
  if (places_after_point_ != ~1U) return false;
  const auto [end, error] = fast_float::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() && std::isfinite(value);
}

std::unexpected<Misread> NumberReader::not_a_number(std::string_view detail) const {
  return misread(codes::invalid_number, fmt::format("is not {}{}", with_article(type_.kind()), detail));
}

Reading<std::string> NumberReader::normalize(std::string_view text) const {
  std::string plain;
  if (remove_prefix(text, "-") || remove_prefix(text, "−")) {
    plain = "-";
  } else if (text.starts_with('(') && text.ends_with(')')) {
    plain = "-";
    text = text.substr(1, text.size() - 2);
  } else if (!remove_prefix(text, "+") && text.ends_with('-')) {
    plain = "-";
    text.remove_suffix(1);
  }
  const std::string_view exponent = take_exponent(text);

  // With no option to say so, the decimal mark is a last point or comma that occurs once.
  const size_t mark_at = decimal_ ? text.find(*decimal_) : text.find_last_of(".,");
  const std::string_view mark = mark_at == npos ? "" : first_character(text.substr(mark_at));
  const bool has_mark = mark_at != npos && text.find(mark) == mark_at;
  if (has_mark && implied_) return not_a_number(" with no decimal mark, as `implied:` says");
  if (has_mark && !decimal_ && !thousands_ && exponent.empty() && (mark == "," || semicolons_) &&
      is_grouped(text, mark))
    return misread(codes::ambiguous_value,
                   fmt::format(R"(is ambiguous: "{0}" may mark decimals or thousands; say which with )"
                               R"(`decimal: "{0}"` or `thousands: "{0}"`)",
                               mark));
  const std::string_view whole = has_mark ? text.substr(0, mark_at) : text;
  const std::string_view fraction = has_mark ? text.substr(mark_at + mark.size()) : "";
  if (!is_digits(fraction) || (whole.empty() && fraction.empty())) return not_a_number();

  if (const char* other = std::ranges::find_if_not(whole, is_digit); other != whole.end()) {
    const std::string_view group = first_character({other, whole.end()});
    const bool allowed =
        thousands_ ? group == *thousands_ || (is_space(group) && is_space(*thousands_)) : can_group(group);
    if (!allowed || !is_grouped(whole, group)) {
      if (!decimal_ || !can_group(group)) return not_a_number();
      return not_a_number(fmt::format(R"( with `decimal: "{}"`{})", *decimal_,
                                      thousands_ ? fmt::format(R"( and `thousands: "{}"`)", *thousands_) : ""));
    }
  }
  std::ranges::copy_if(whole, std::back_inserter(plain), is_digit);
  return std::move(plain.append(".").append(fraction).append(exponent));
}

Reading<Int128> NumberReader::read_exact(std::string_view text) const {
  const Reading<std::string> plain = normalize(text);
  if (!plain) return std::unexpected(plain.error());
  std::string_view digits = *plain;
  const bool negative = remove_prefix(digits, "-");
  const int64_t exponent = exponent_value(take_exponent(digits));
  const size_t first = digits.find_first_not_of("0.");
  if (first == npos) return 0;
  const size_t last = digits.find_last_not_of("0.");
  // The power of ten that a digit stands for, in units.
  const auto power_at = [&, point = static_cast<int64_t>(digits.find('.'))](size_t index) {
    const auto at = static_cast<int64_t>(index);
    return point - at - (at < point) + exponent + (implied_ ? 0 : type_.scale());
  };
  const bool is_int = type_.is(Kind::Int);
  if (power_at(last) < 0)
    return misread(codes::does_not_fit, is_int ? "is not an int: it has a fraction"
                                               : fmt::format("has more places than {} holds", type_.to_string()));
  Int128 units = 0;
  const bool few_digits = power_at(first) < (is_int ? 19 : type_.precision());
  if (few_digits) {
    for (size_t i = first; i <= last; ++i)
      if (digits[i] != '.') units = units * 10 + (digits[i] - '0');
    units *= powers_of_ten[power_at(last)] * (negative ? -1 : 1);
  }
  if (few_digits && (!is_int || fits_64_bits(units))) return units;
  return misread(codes::does_not_fit, fmt::format("is too large for {}", is_int ? "an int" : type_.to_string()));
}

Reading<double> NumberReader::read_float(std::string_view text) const {
  std::string_view word = text;
  const bool negative = remove_prefix(word, "-");
  if (!negative) remove_prefix(word, "+");
  if (equals_ignoring_ascii_case(word, "nan")) return NAN;
  if (equals_ignoring_ascii_case(word, "inf") || equals_ignoring_ascii_case(word, "infinity"))
    return negative ? -HUGE_VAL : HUGE_VAL;
  const Reading<std::string> plain = normalize(text);
  if (!plain) return std::unexpected(plain.error());
  double value = 0;
  fast_float::from_chars(plain->data(), plain->data() + plain->size(), value);
  if (!std::isfinite(value)) return misread(codes::does_not_fit, "is too large for a float");
  return value;
}

}  // namespace tenon
