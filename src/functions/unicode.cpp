#include "functions/unicode.h"

#include <unicode/bytestream.h>
#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/translit.h>
#include <unicode/uchar.h>
#include <memory>

#include "functions/character_map.h"
#include "simd/short_text.h"
#include "values/utf8.h"

namespace tenon::functions {
namespace {

constexpr char32_t capital_sigma = 0x3A3;
constexpr char32_t final_sigma = 0x3C2;
constexpr char32_t half_width_voicing = 0xFF9E;  // The semi-voiced mark follows each of these three.
constexpr char32_t combining_voicing = 0x3099;
constexpr char32_t spacing_voicing = 0x309B;
constexpr char32_t kana_distance = 0x60;

icu::UnicodeString string_of(char32_t code) { return {static_cast<UChar32>(code)}; }

std::string to_utf8(const icu::UnicodeString& text) {
  std::string result;
  return text.toUTF8String(result);
}

template <class Result>
Result* loaded(Result* data, UErrorCode status) {
  if (U_FAILURE(status))
    throw Failure(codes::cannot_read, fmt::format("ICU's data is missing: {}", u_errorName(status)));
  return data;
}

const icu::Normalizer2& normalizer(NormalForm form) {
  constexpr std::array getters = {icu::Normalizer2::getNFCInstance, icu::Normalizer2::getNFDInstance,
                                  icu::Normalizer2::getNFKCInstance, icu::Normalizer2::getNFKDInstance};
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* instance = getters[std::to_underlying(form)](status);
  return *loaded(instance, status);
}

/// One of ICU's named transforms, for one code point at a time.
std::function<std::string(char32_t)> transform(const char* name) {
  UErrorCode status = U_ZERO_ERROR;
  const std::shared_ptr<icu::Transliterator> rules(icu::Transliterator::createInstance(name, UTRANS_FORWARD, status));
  loaded(rules.get(), status);
  return [rules](char32_t code) {
    icu::UnicodeString text = string_of(code);
    rules->transliterate(text);
    return to_utf8(text);
  };
}

const CharacterMap& lower_map() {
  static const CharacterMap map([](char32_t code) { return to_utf8(string_of(code).toLower(icu::Locale::getRoot())); });
  return map;
}

bool has(char32_t code, UProperty property) { return u_hasBinaryProperty(static_cast<UChar32>(code), property); }

/// Unicode's Final_Sigma: a cased letter comes before the sigma at `sigma`, and none after it.
bool ends_word(Text s, const char* sigma) {
  for (const char* at = sigma + code_point_size(*sigma); at != s.end();) {
    const char32_t code = decode_utf8(at);
    if (has(code, UCHAR_CASE_IGNORABLE)) continue;
    if (has(code, UCHAR_CASED)) return false;
    break;
  }
  for (const char* start = sigma; start != s.begin();) {
    if (is_continuation(*--start)) continue;
    const char* at = start;
    const char32_t code = decode_utf8(at);
    if (!has(code, UCHAR_CASE_IGNORABLE)) return has(code, UCHAR_CASED);
  }
  return false;
}

/// `write` gets where to write, a code point, and where that stands in `s`.
template <class Write>
Text rewrite(Arena& arena, Text s, Write write) {
  char* out = arena.reserve(CharacterMap::growth * s.size());
  for (const char* at = s.begin(); at != s.end();) {
    const char* start = at;
    const char32_t code = decode_utf8(at);
    out = write(out, code, start);
  }
  return arena.keep(out);
}

Text apply(Arena& arena, Text s, const CharacterMap& map) {
  return rewrite(arena, s, [&](char* out, char32_t code, const char*) { return map.write(out, code); });
}

char* write_lower(char* out, const CharacterMap& map, char32_t code, Text s, const char* place) {
  return code == capital_sigma && ends_word(s, place) ? encode_utf8(out, final_sigma) : map.write(out, code);
}

/// The same, but a half-width voicing mark joins the kana before it where one character stands for both.
Text apply_to_kana(Arena& arena, Text s, const CharacterMap& map) {
  constexpr ptrdiff_t kana_bytes = 3;
  const char* previous = nullptr;
  return rewrite(arena, s, [&](char* out, char32_t code, const char*) {
    const char* before = std::exchange(previous, out);
    const char32_t mark = code - half_width_voicing;
    if (mark > 1) return map.write(out, code);
    if (before && out - before == kana_bytes) {
      static const icu::Normalizer2& nfc = normalizer(NormalForm::Nfc);
      const UChar32 joined =
          nfc.composePair(static_cast<UChar32>(decode_utf8(before)), static_cast<UChar32>(combining_voicing + mark));
      if (joined > 0) return encode_utf8(out - kana_bytes, joined);
    }
    return encode_utf8(out, spacing_voicing + mark);
  });
}

bool is_hiragana(char32_t code) { return (code >= 0x3041 && code <= 0x3096) || code == 0x309D || code == 0x309E; }

/// Half-width katakana and its punctuation become full-width.
char32_t widen_kana(char32_t code) {
  if (code < 0xFF61 || code >= half_width_voicing) return code;
  icu::UnicodeString wide;
  normalizer(NormalForm::Nfkc).getDecomposition(static_cast<UChar32>(code), wide);
  return wide.char32At(0);
}

bool is_accent(char32_t code) { return code >= 0x300 && code <= 0x36F; }

bool is_in_word(char32_t code) {
  if (code < 0x80) return (code | 0x20) - 'a' < 26 || code - '0' < 10;
  return U_GET_GC_MASK(static_cast<UChar32>(code)) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_ND_MASK);
}

}  // namespace

Text upper_case(Arena& arena, Text s) {
  static const CharacterMap map([](char32_t code) { return to_utf8(string_of(code).toUpper(icu::Locale::getRoot())); });
  return apply(arena, s, map);
}

Text lower_case(Arena& arena, Text s) {
  const CharacterMap& map = lower_map();
  return rewrite(arena, s,
                 [&](char* out, char32_t code, const char* at) { return write_lower(out, map, code, s, at); });
}

Text fold_case(Arena& arena, Text s) {
  static const CharacterMap map([](char32_t code) { return to_utf8(string_of(code).foldCase()); });
  return apply(arena, s, map);
}

Text title_case(Arena& arena, Text s) {
  static const CharacterMap initials([](char32_t code) {
    return to_utf8(string_of(code).toTitle(nullptr, icu::Locale::getRoot(), U_TITLECASE_WHOLE_STRING));
  });
  const CharacterMap& others = lower_map();
  bool in_word = false;
  return rewrite(arena, s, [&](char* out, char32_t code, const char* at) {
    return std::exchange(in_word, is_in_word(code)) ? write_lower(out, others, code, s, at) : initials.write(out, code);
  });
}

Text without_accents(Arena& arena, Text s) {
  if (simd::is_ascii(s)) return s;
  static const CharacterMap map([to_ascii = transform("Latin-ASCII")](char32_t code) {
    if (is_accent(code)) return std::string();
    icu::UnicodeString parts;
    const bool accented = normalizer(NormalForm::Nfd).getDecomposition(static_cast<UChar32>(code), parts) &&
                          is_accent(parts[parts.length() - 1]) && u_isalpha(parts.char32At(0));
    const bool own_letter = code == U'й' || code == U'Й';
    return to_ascii(accented && !own_letter ? parts.char32At(0) : code);
  });
  return apply(arena, s, map);
}

Text half_width(Arena& arena, Text s) {
  if (simd::is_ascii(s)) return s;
  static const CharacterMap map([narrow = transform("Fullwidth-Halfwidth")](char32_t code) {
    return code - spacing_voicing < 2 ? utf8_of(code - spacing_voicing + half_width_voicing) : narrow(code);
  });
  return apply(arena, s, map);
}

Text full_width(Arena& arena, Text s) {
  static const CharacterMap map(transform("Halfwidth-Fullwidth"));
  return apply_to_kana(arena, s, map);
}

Text hiragana(Arena& arena, Text s) {
  if (simd::is_ascii(s)) return s;
  static const CharacterMap map([](char32_t code) {
    code = widen_kana(code);
    return utf8_of(is_hiragana(code - kana_distance) ? code - kana_distance : code);
  });
  return apply_to_kana(arena, s, map);
}

Text katakana(Arena& arena, Text s) {
  if (simd::is_ascii(s)) return s;
  static const CharacterMap map(
      [](char32_t code) { return utf8_of(is_hiragana(code) ? code + kana_distance : widen_kana(code)); });
  return apply_to_kana(arena, s, map);
}

Text normal_form(Arena& arena, Text s, NormalForm form) {
  if (simd::is_ascii(s)) return s;
  const icu::Normalizer2& rules = normalizer(form);
  const icu::StringPiece piece(s.data(), static_cast<int32_t>(s.size()));
  UErrorCode status = U_ZERO_ERROR;
  if (rules.isNormalizedUTF8(piece, status)) return s;
  thread_local std::string result;
  result.clear();
  icu::StringByteSink<std::string> sink(&result);
  rules.normalizeUTF8(0, piece, sink, nullptr, status);
  return arena.copy(result);
}

}  // namespace tenon::functions
