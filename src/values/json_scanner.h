#pragma once

#include <bit>
#include <cstring>
#include <string>
#include <string_view>

#include "simd/short_text.h"

namespace tenon {

inline constexpr int most_json_depth = 1000;

/// The bytes that a JSON string cannot hold as they are.
inline simd::Matches special_in_json(simd::Chunk chunk) { return (chunk == '"') | (chunk == '\\') | (chunk < 0x20); }

/// Checks JSON's grammar (RFC 8259) token by token. The text must end in a NUL byte, which may be the first of its
/// padding. Each `skip_` takes the first byte of its token and gives the byte after it, or null for a mistake.
class JsonScanner {
 public:
  /// With `one_line`, LF and CR are not white space.
  explicit JsonScanner(bool one_line = false) : one_line_(one_line) {}

  const char* skip_space(const char* at) const {
    if (static_cast<uint8_t>(*at) > ' ') [[likely]]
      return at;
    return skip_long_space(at);
  }

  /// Sets `escaped` if the string holds a backslash, and otherwise leaves it alone.
  const char* skip_string(const char* at, bool& escaped) {
    const uint32_t found = simd::bits(special_in_json(simd::load(++at)));
    const char* stop = at + std::countr_zero(found | 1U << simd::chunk_size);
    if (*stop == '"') [[likely]]
      return stop + 1;
    return skip_rest_of_string(stop, escaped);
  }

  const char* skip_number(const char* at) {
    const char* digits = at + (*at == '-');
    const uint32_t stops = ~simd::bits(simd::load(digits) - '0' <= 9);
    const int whole = std::countr_zero(stops);
    int size = whole;
    if (digits[whole] == '.') size += 1 + std::countr_zero(stops >> (whole + 1));
    const bool odd = (whole == 0) | ((*digits == '0') & (whole > 1)) | (size == whole + 1) | (size >= 16);
    if (odd || (digits[size] | 0x20) == 'e') [[unlikely]]
      return skip_any_number(at);
    return digits + size;
  }

  /// `true`, `false` or `null`.
  const char* skip_word(const char* at) {
    if (std::memcmp(at, "null", 4) == 0 || std::memcmp(at, "true", 4) == 0) return at + 4;
    return std::memcmp(at, "false", 5) == 0 ? at + 5 : fail(at, "a value");
  }

  /// Any value, after any white space. `depth` counts the arrays and objects around it.
  const char* skip_value(const char* at, int depth) {
    bool escaped = false;
    return *at == '"' ? skip_string(at, escaped) : skip_any_value(at, depth);
  }

  /// A key, its colon and the white space before each. `key` is what stands between the quotes.
  const char* skip_key(const char* at, std::string_view& key, bool& escaped) {
    at = skip_space(at);
    if (*at != '"') return fail(at, "a key in double quotes");
    const char* end = skip_string(at, escaped);
    if (!end) return nullptr;
    key = {at + 1, end - 1};
    end = skip_space(end);
    return *end == ':' ? end + 1 : fail(end, "`:`");
  }

  /// Notes a mistake, and gives null.
  [[gnu::cold]] const char* fail(const char* at, std::string_view expected);
  [[gnu::cold]] const char* fail_too_deep(const char* at);

  const char* problem_at() const { return problem_at_; }
  bool too_deep() const { return expected_.empty(); }
  /// Such as `expected a value, but found "NaN"`. `end` is the end of the text.
  std::string problem(const char* end) const;

 private:
  const char* skip_long_space(const char* at) const;
  const char* skip_rest_of_string(const char* at, bool& escaped);
  const char* skip_any_number(const char* at);
  const char* skip_scalar(const char* at);
  const char* skip_any_value(const char* at, int depth);

  bool one_line_;
  const char* problem_at_ = nullptr;
  std::string_view expected_;
};

}  // namespace tenon
