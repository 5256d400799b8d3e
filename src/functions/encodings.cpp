#include <openssl/evp.h>
#include <openssl/rand.h>
#include <array>
#include <charconv>

#include "functions/catalog.h"
#include "functions/hex.h"
#include "simd/scan.h"
#include "simd/short_text.h"
#include "values/base64.h"

namespace tenon::functions {
namespace {

char* print_all_hex(char* out, Text bytes) {
  for (const char byte : bytes) out = print_hex(out, byte);
  return out;
}

Text to_hex(Arena& arena, Text bytes) { return arena.keep(print_all_hex(arena.reserve(2 * bytes.size()), bytes)); }

Kernel bind_hex(Site& site) {
  if (site.kind(0) != Kind::Int) return site.each_row([](Arena& arena, Text s) { return to_hex(arena, s); });
  return site.each_row([](Arena& arena, int64_t n) {
    constexpr size_t most_digits = 16;
    char* out = arena.reserve(most_digits);
    return arena.keep(std::to_chars(out, out + most_digits, static_cast<uint64_t>(n), 16).ptr);
  });
}

Text from_hex(Row& row, Text s) {
  char* out = row.arena.reserve(s.size() / 2);
  for (size_t at = 0; at < s.size(); at += 2) {
    const int byte = at + 1 < s.size() ? parse_hex(&s[at]) : -1;
    if (byte < 0) return row.fail(codes::invalid_value, "{} is not pairs of hexadecimal digits", quote_value(s));
    *out++ = static_cast<char>(byte);
  }
  return row.arena.keep(out);
}

/// What each byte becomes in a URL, and in the last place how long that is. RFC 3986's unreserved characters stay.
const auto url_spellings = [] {
  std::array<std::array<char, 4>, 256> spellings{};
  for (size_t code = 0; code < spellings.size(); ++code) {
    const auto byte = static_cast<char>(code);
    const bool stays = (code | 0x20) - 'a' < 26 || Text("0123456789-._~").contains(byte);
    spellings[code] = {stays ? byte : '%', 0, 0, static_cast<char>(stays ? 1 : 3)};
    print_upper_hex(&spellings[code][1], byte);
  }
  return spellings;
}();

Text url_encode(Arena& arena, Text s, Bool form) {
  constexpr std::array<char, 4> plus = {'+', 0, 0, 1};
  char* out = arena.reserve(3 * s.size());
  for (const char byte : s) {
    const auto& spelling = form && byte == ' ' ? plus : url_spellings[static_cast<uint8_t>(byte)];
    std::memcpy(out, spelling.data(), spelling.size());
    out += spelling.back();
  }
  return arena.keep(out);
}

Text url_decode(Row& row, Text s, Bool form) {
  if (!simd::any_of(s, [](simd::Chunk chunk) { return (chunk == '%') | (chunk == '+'); })) return s;
  char* out = row.arena.reserve(s.size());
  for (size_t at = 0; at < s.size(); ++at) {
    if (s[at] != '%') {
      *out++ = form && s[at] == '+' ? ' ' : s[at];
      continue;
    }
    const int byte = at + 2 < s.size() ? parse_hex(&s[at + 1]) : -1;
    if (byte < 0) return row.fail(codes::invalid_value, "{} has a `%` with no two hexadecimal digits", quote_value(s));
    *out++ = static_cast<char>(byte);
    at += 2;
  }
  const Text decoded = row.arena.keep(out);
  if (simd::is_ascii(decoded) || simd::valid_utf8_prefix(decoded) == decoded.size()) return decoded;
  return row.fail(codes::invalid_value, "{} does not decode to UTF-8", quote_value(s));
}

const Column& digest_rows(Call& call, const char* algorithm) {
  const std::unique_ptr<EVP_MD, decltype(&EVP_MD_free)> method(EVP_MD_fetch(nullptr, algorithm, nullptr), EVP_MD_free);
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  return map_rows(call, [&](Arena& arena, Text s) {
    unsigned char digest[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    if (!EVP_DigestInit_ex(context.get(), method.get(), nullptr) ||
        !EVP_DigestUpdate(context.get(), s.data(), s.size()) || !EVP_DigestFinal_ex(context.get(), digest, &size)) {
      throw Failure(codes::refused, fmt::format("this machine's OpenSSL does not allow {}", algorithm));
    }
    return to_hex(arena, {reinterpret_cast<const char*>(digest), size});
  });
}

const Column& random_uuids(Call& call) {
  constexpr size_t uuid_bytes = 16;
  auto* random = call.arena.allocate<uint8_t>(uuid_bytes * call.rows);
  if (RAND_bytes(random, static_cast<int>(uuid_bytes * call.rows)) != 1) {
    throw Failure(codes::cannot_read, "the system gives no random numbers");
  }
  return map_rows(call, [&](Arena& arena) {
    random[6] = (random[6] & 0x0F) | 0x40;  // RFC 9562: version 4,
    random[8] = (random[8] & 0x3F) | 0x80;  // and its variant.
    char* out = arena.reserve(3 * uuid_bytes);
    for (const size_t size : {4, 2, 2, 2, 6}) {
      out = print_all_hex(out, {reinterpret_cast<const char*>(std::exchange(random, random + size)), size});
      *out++ = '-';
    }
    return arena.keep(out - 1);
  });
}

}  // namespace

void add_encodings(Catalog& catalog) {
  catalog.group("Patterns and codes");
  catalog.add("base64(s: text | bytes) -> text", "Bytes, or text in UTF-8, as Base64 on one line.",
              {R"(base64("foob") == "Zm9vYg==")"}, per_row([](Arena& arena, Text s) {
                return arena.keep(print_base64(arena.reserve(base64_size(s.size())), s));
              }));
  catalog.add("from_base64(s: text) -> bytes", "The bytes that Base64 spells. `text(…)` makes text of them.",
              {R"(text(from_base64("Zm9vYg==")) == "foob")"}, per_row([](Row& row, Text s) -> Text {
                if (char* end = parse_base64(row.arena.reserve(s.size()), s)) return row.arena.keep(end);
                return row.fail(codes::invalid_value, "{} is not Base64", quote_value(s));
              }));
  catalog.add("hex(s: text | bytes | int) -> text",
              "Bytes, text in UTF-8, or an int's 64 bits, in small hexadecimal digits.",
              {R"(hex("Az") == "417a")", R"(hex(2147483647) == "7fffffff")"}, bind_hex);
  catalog.add("from_hex(s: text) -> bytes", "The bytes that pairs of hexadecimal digits spell.",
              {R"(text(from_hex("417A")) == "Az")"}, per_row([](Row& row, Text s) { return from_hex(row, s); }));
  catalog.add("url_encode(s: text, form: bool = false) -> text",
              "Escapes all but ASCII letters, digits and `-._~` with `%`. With `form: true`, a space becomes `+`.",
              {R"(url_encode("a b/é") == "a%20b%2F%C3%A9")", R"(url_encode("a b", form: true) == "a+b")"},
              per_row([](Arena& arena, Text s, Bool form) { return url_encode(arena, s, form); }));
  catalog.add("url_decode(s: text, form: bool = false) -> text",
              "Undoes `%` escapes, which must spell UTF-8. With `form: true`, `+` becomes a space.",
              {R"(url_decode("a%20b+%C3%A9") == "a b+é")", R"(url_decode("a+b", form: true) == "a b")"},
              per_row([](Row& row, Text s, Bool form) { return url_decode(row, s, form); }));
  catalog.add("md5(s: text | bytes) -> text", "The MD5 digest, in hexadecimal.",
              {R"(md5("abc") == "900150983cd24fb0d6963f7d28e17f72")"},
              [](Site&) -> Kernel { return +[](Call& call) -> const Column& { return digest_rows(call, "MD5"); }; });
  catalog.add("sha256(s: text | bytes) -> text", "The SHA-256 digest, in hexadecimal.",
              {R"(sha256("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad")"},
              [](Site&) -> Kernel { return +[](Call& call) -> const Column& { return digest_rows(call, "SHA256"); }; });
  catalog.add("uuid() -> text", "A new random UUID (version 4) for each row.",
              {"uuid() != uuid()", R"(matches(uuid(), "^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-"))"},
              [](Site& site) -> Kernel {
                site.binding.varies = true;
                return random_uuids;
              });
}

}  // namespace tenon::functions
