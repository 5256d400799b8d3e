#include "values/json_scanner.h"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cctype>

#include "base/fault.h"
#include "values/digits.h"
#include "values/utf8.h"

namespace tenon {
namespace {

const char* skip_digits(const char* at) {
  while (is_digit(*at)) ++at;
  return at;
}

bool is_hex(char byte) { return is_digit(byte) || static_cast<uint8_t>((byte | 0x20) - 'a') < 6; }

bool is_short_escape(char byte) {
  return byte == '"' || byte == 'n' || byte == '\\' || byte == '/' || byte == 't' || byte == 'r' || byte == 'b' ||
         byte == 'f';
}

}  // namespace

const char* JsonScanner::skip_long_space(const char* at) const {
  if (*at == ' ' && static_cast<uint8_t>(at[1]) > ' ') return at + 1;
  for (;; at += simd::chunk_size) {
    const simd::Chunk chunk = simd::load(at);
    simd::Matches space = (chunk == ' ') | (chunk == '\t');
    if (!one_line_) space |= (chunk == '\n') | (chunk == '\r');
    const uint32_t others = simd::bits(space) ^ 0xFFFF;
    if (others) return at + std::countr_zero(others);
  }
}

const char* JsonScanner::skip_rest_of_string(const char* at, bool& escaped) {
  for (;;) {
    uint32_t found = 0;
    while (!(found = simd::bits(special_in_json(simd::load(at))))) at += simd::chunk_size;
    at += std::countr_zero(found);
    if (*at == '"') return at + 1;
    if (*at != '\\') return fail(at, "a closing quote");
    escaped = true;
    if (is_short_escape(at[1])) {
      at += 2;
    } else if (at[1] == 'u' && std::all_of(at + 2, at + 6, is_hex)) {
      at += 6;
    } else {
      return fail(at, R"(an escape such as \\, \n or \u00e9)");
    }
  }
}

const char* JsonScanner::skip_any_number(const char* at) {
  const char* digits = at + (*at == '-');
  const char* end = skip_digits(digits);
  if (end == digits) return fail(at, "a value");
  if (*digits == '0' && end > digits + 1) return fail(at, "a number with no zero in front");
  if (*end == '.') {
    if (!is_digit(*++end)) return fail(end, "a digit after the point");
    end = skip_digits(end);
  }
  if ((*end | 0x20) != 'e') return end;
  end += end[1] == '+' || end[1] == '-' ? 2 : 1;
  return is_digit(*end) ? skip_digits(end) : fail(end, "a digit in the exponent");
}

inline const char* JsonScanner::skip_scalar(const char* at) {
  bool escaped = false;
  if (*at == '"') return skip_string(at, escaped);
  return *at > '9' ? skip_word(at) : skip_number(at);
}

const char* JsonScanner::skip_any_value(const char* at, int depth) {
  std::array<char, most_json_depth> closers;
  int open = 0;
  std::string_view key;
  bool escaped = false;
  for (;;) {
    at = skip_space(at);
    if ((*at | 0x20) == '{') {
      if (depth + open >= most_json_depth) return fail_too_deep(at);
      const char closer = closers[open++] = static_cast<char>(*at + 2);
      at = skip_space(at + 1);
      if (*at != closer) {
        if (closer == '}' && !(at = skip_key(at, key, escaped))) return nullptr;
        continue;
      }
    } else if (!(at = skip_scalar(at))) {
      return nullptr;
    }
    for (; open > 0 && *(at = skip_space(at)) == closers[open - 1]; --open) ++at;
    if (open == 0) return at;
    const bool in_object = closers[open - 1] == '}';
    if (*at != ',') return fail(at, in_object ? "`,` or `}`" : "`,` or `]`");
    at = in_object ? skip_key(at + 1, key, escaped) : at + 1;
    if (!at) return nullptr;
  }
}

const char* JsonScanner::fail(const char* at, std::string_view expected) {
  problem_at_ = at;
  expected_ = expected;
  return nullptr;
}

const char* JsonScanner::fail_too_deep(const char* at) { return fail(at, {}); }

std::string JsonScanner::problem(const char* end) const {
  if (too_deep()) return "arrays and objects are nested more than 1,000 deep";
  if (problem_at_ >= end) return fmt::format("expected {}, but the text ends", expected_);
  if (*problem_at_ == '\n' || *problem_at_ == '\r') return fmt::format("expected {}, but the line ends", expected_);
  constexpr ptrdiff_t shown = 20;
  const char* stop = problem_at_;
  while (stop < end && *stop != '\n' && *stop != '\r' && (stop - problem_at_ < shown || is_continuation(*stop))) ++stop;
  return fmt::format("expected {}, but found {}", expected_, quote_value({problem_at_, stop}));
}

}  // namespace tenon
