#include "values/json_text.h"

#include <cstring>

#include "base/padding.h"
#include "values/json_scanner.h"
#include "values/utf8.h"

namespace tenon {
namespace {

/// Copies up to the first byte for which `test` holds, and moves both pointers there.
template <class Test>
void copy_until(char*& out, const char*& at, const char* end, Test test) {
  for (;; at += simd::chunk_size, out += simd::chunk_size) {
    const simd::Chunk chunk = simd::load(at);
    simd::store(out, chunk);
    const auto left = static_cast<size_t>(end - at);
    const uint32_t found = simd::bits(test(chunk)) | (left <= simd::chunk_size ? 1U << left : 0);
    if (!found) continue;
    at += std::countr_zero(found);
    out += std::countr_zero(found);
    return;
  }
}

char* escape_byte(char* out, char byte) {
  constexpr std::string_view letters = "uuuuuuuubtnufruuuuuuuuuuuuuuuuuu";
  out[0] = '\\';
  out[1] = byte < ' ' ? letters[byte] : byte;
  if (out[1] != 'u') return out + 2;
  out[2] = out[3] = '0';
  out[4] = static_cast<char>('0' + (byte >> 4));
  out[5] = "0123456789abcdef"[byte & 15];
  return out + 6;
}

char32_t read_hex(const char* at) {
  char32_t code = 0;
  for (int i = 0; i < 4; ++i) code = code << 4 | ((at[i] & 15) + (at[i] >> 6) * 9);
  return code;
}

char unescape_letter(char letter) {
  // By the letter's last five bits, for b, f, n, r and t.
  constexpr std::string_view controls = "..\b...\f.......\n...\r.\t";
  return letter >= 'a' ? controls[letter & 31] : letter;
}

}  // namespace

char* compact_json(char* out, std::string_view text) {
  char* end = out + text.copy(out, text.size());
  *end = '\0';
  JsonScanner scanner;
  const char* after = scanner.skip_value(out, 0);
  if (!after || scanner.skip_space(after) != end) return nullptr;
  return compact_valid_json(out, {out, end});
}

char* compact_valid_json(char* out, std::string_view text) {
  JsonScanner scanner;
  const char* kept = text.begin();
  const auto keep_until = [&](const char* stop) {
    std::memmove(out, kept, static_cast<size_t>(stop - kept));
    out += stop - kept;
  };
  for (const char* at = kept; at < text.end();) {
    at += simd::find_first({at, text.end()}, [](simd::Chunk chunk) { return (chunk == '"') | (chunk <= ' '); });
    if (at == text.end()) break;
    if (bool escaped = false; *at == '"') {
      at = scanner.skip_string(at, escaped);
    } else {
      keep_until(at);
      kept = at += simd::find_first({at, text.end()}, [](simd::Chunk chunk) { return chunk > ' '; });
    }
  }
  keep_until(text.end());
  return out;
}

char* escape_json(char* out, std::string_view text) {
  for (const char* at = text.begin();; out = escape_byte(out, *at++)) {
    copy_until(out, at, text.end(), special_in_json);
    if (at == text.end()) return out;
  }
}

std::string quote_json(std::string_view text) {
  const std::string padded = std::string(text) + std::string(padding, '\0');
  std::string quoted(text.size() * json_escape_growth + padding, '"');
  quoted.resize(static_cast<size_t>(escape_json(quoted.data() + 1, {padded.data(), text.size()}) - quoted.data()));
  return quoted + '"';
}

char* unescape_json(char* out, std::string_view escaped) {
  for (const char* at = escaped.begin();;) {
    copy_until(out, at, escaped.end(), [](simd::Chunk chunk) { return chunk == '\\'; });
    if (at == escaped.end()) return out;
    if (at[1] != 'u') {
      *out++ = unescape_letter(at[1]);
      at += 2;
      continue;
    }
    char32_t code = read_hex(at + 2);
    at += 6;
    if (code >= 0xD800 && code < 0xE000) {
      const char32_t low = at != escaped.end() && at[0] == '\\' && at[1] == 'u' ? read_hex(at + 2) : 0;
      if (code >= 0xDC00 || low < 0xDC00 || low >= 0xE000) return nullptr;
      code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
      at += 6;
    }
    out = encode_utf8(out, code);
  }
}

}  // namespace tenon
