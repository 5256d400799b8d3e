#include "functions/catalog.h"
#include "functions/unicode.h"
#include "simd/short_text.h"

namespace tenon::functions {
namespace {

/// Flips the case of the 26 ASCII letters from `First`, or leaves text that is not ASCII to `Change`.
template <char First, Text (*Change)(Arena&, Text)>
[[gnu::always_inline]] inline Text change_case(Arena& arena, Text s) {
  char* out = arena.reserve(s.size());
  uint32_t wide = 0;
  for (size_t at = 0;; at += simd::chunk_size) {
    const simd::Chunk chunk = simd::load(s.data() + at);
    simd::store(out + at, chunk ^ (reinterpret_cast<simd::Chunk>(chunk - First < 26) & 0x20));
    const uint32_t found = simd::bits(chunk >= 0x80);
    if (s.size() - at <= simd::chunk_size) {
      return wide | (found & simd::first_lanes(s.size() - at)) ? Change(arena, s) : arena.keep(out + s.size());
    }
    wide |= found;
  }
}

Text capitalize_words(Arena& arena, Text s) {
  if (!simd::is_ascii(s)) return title_case(arena, s);
  char* out = arena.reserve(s.size());
  uint8_t in_word = 0;
  for (const char byte : s) {
    const uint8_t letter = static_cast<uint8_t>((byte | 0x20) - 'a') < 26;
    *out++ = static_cast<char>((byte & ~(letter << 5)) | (letter & in_word) << 5);
    in_word = letter | (static_cast<uint8_t>(byte - '0') < 10);
  }
  return arena.keep(out);
}

bool equal_but_for_case(Arena& arena, Text a, Text b) {
  return simd::equal(change_case<'A', fold_case>(arena, a), change_case<'A', fold_case>(arena, b));
}

template <Text (*Change)(Arena&, Text)>
Kernel bind_change(Site& site) {
  return site.each_row([](Arena& arena, Text s) { return Change(arena, s); });
}

Kernel compile_normalization(const Settings& settings) {
  const auto form = static_cast<NormalForm>(settings.choice("form", {"NFC", "NFD", "NFKC", "NFKD"}));
  return row_kernel([form](Arena& arena, Text s) { return normal_form(arena, s, form); });
}

}  // namespace

void add_unicode_functions(Catalog& catalog) {
  catalog.group("Text");
  catalog.add("upper(s: text) -> text", "In capitals, by Unicode's full mapping and with no locale.",
              {R"(upper("Straße") == "STRASSE")"}, bind_change<change_case<'a', upper_case>>);
  catalog.add("lower(s: text) -> text", "In small letters, by Unicode's full mapping and with no locale.",
              {R"(lower("ÉCOLE") == "école")", R"(lower("ΟΔΟΣ") == "οδος")"},
              bind_change<change_case<'A', lower_case>>);
  catalog.add("title(s: text) -> text",
              "Each word with a capital first and small letters after it. A word is a run of letters and digits.",
              {R"(title("hi THOMAS") == "Hi Thomas")", R"(title("élise o'neil-roy") == "Élise O'Neil-Roy")"},
              bind_change<capitalize_words>);
  catalog.add(R"(normalize(s: text, form: text = "NFC") -> text)",
              R"(In one of Unicode's normal forms: `"NFC"`, `"NFD"`, `"NFKC"` or `"NFKD"`.)",
              {R"(length(normalize("é", "NFD")) == 2)", R"(normalize("ﬁ①", "NFKC") == "fi1")"},
              [](Site& site) { return site.compile({"form"}, compile_normalization); });
  catalog.add("unaccent(s: text) -> text",
              "Removes accents, and spells other Latin letters and typographic marks in ASCII. Other scripts keep "
              "their letters.",
              {R"(unaccent("Hôtel Łódź") == "Hotel Lodz")", R"(unaccent("Ærø ß") == "AEro ss")"},
              bind_change<without_accents>);
  catalog.add("to_halfwidth(s: text) -> text", "Full-width letters, digits, marks, spaces and katakana as half-width.",
              {R"(to_halfwidth("ＡＢ１ガ") == "AB1ｶﾞ")"}, bind_change<half_width>);
  catalog.add("to_fullwidth(s: text) -> text",
              "ASCII and half-width katakana as full-width. A voicing mark joins its kana.",
              {R"(to_fullwidth("AB1ｶﾞ") == "ＡＢ１ガ")"}, bind_change<full_width>);
  catalog.add("to_hiragana(s: text) -> text", "Katakana of either width as hiragana.",
              {R"(to_hiragana("ヤマダ ﾀﾞｲ") == "やまだ だい")"}, bind_change<hiragana>);
  catalog.add("to_katakana(s: text) -> text", "Hiragana and half-width katakana as full-width katakana.",
              {R"(to_katakana("やまだ") == "ヤマダ")"}, bind_change<katakana>);
  catalog.group("Tests");
  catalog.add("equals_ignore_case(a: text, b: text) -> bool",
              "Whether the texts are equal after Unicode's case folding.",
              {R"(equals_ignore_case("Straße", "STRASSE"))"},
              per_row([](Arena& arena, Text a, Text b) { return equal_but_for_case(arena, a, b); }));
}

}  // namespace tenon::functions
