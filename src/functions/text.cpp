#include <algorithm>
#include <array>
#include <map>

#include "functions/catalog.h"
#include "functions/code_points.h"
#include "functions/spelling.h"

namespace tenon::functions {
namespace {

/// Printable ASCII, which is never white space.
bool is_visible(char byte) { return static_cast<uint8_t>(byte - '!') < 0x80 - '!'; }

Text trim_characters(Text s, Text characters, bool start, bool end) {
  while (start && !s.empty() && characters.contains(s.substr(0, code_point_size(s.front())))) {
    s.remove_prefix(code_point_size(s.front()));
  }
  while (end && !s.empty()) {
    size_t last = s.size() - 1;
    while (is_continuation(s[last])) --last;
    if (!characters.contains(s.substr(last))) break;
    s = s.substr(0, last);
  }
  return s;
}

template <bool Start, bool End>
Kernel bind_trim(Site& site) {
  if (site.size() == 2) return site.each_row([](Text s, Text set) { return trim_characters(s, set, Start, End); });
  return site.each_row([](Text s) {
    if (Start && !is_visible(*s.data())) s = trim_start(s);
    if (End && !s.empty() && !is_visible(s.back())) s = trim_end(s);
    return s;
  });
}

char* write_fill(char* out, Text fill, size_t count) {
  if (fill.size() == 1) return std::fill_n(out, count, fill[0]);
  for (const size_t length = length_of(fill); count >= length; count -= length) out = simd::copy(out, fill);
  return simd::copy(out, fill.substr(0, offset_of(fill, count)));
}

template <bool Left>
Kernel bind_pad(Site& site) {
  return site.each_row([](Row& row, Text s, int64_t width, Text fill) -> Text {
    const auto length = static_cast<int64_t>(length_of(s));
    if (width <= length || fill.empty()) return s;
    const auto missing = static_cast<size_t>(width - length);
    if (missing > max_text_bytes) return row.too_long();
    char* out = row.arena.reserve(s.size() + missing * std::min<size_t>(fill.size(), 4));
    return row.arena.keep(Left ? simd::copy(write_fill(out, fill, missing), s)
                               : write_fill(simd::copy(out, s), fill, missing));
  });
}

/// The byte at which the last `count` characters start.
size_t offset_from_end(Text s, uint64_t count) {
  size_t place = s.size();
  while (count && place) count -= !is_continuation(s[--place]);
  return place;
}

Text from_character(Text s, int64_t start) { return start <= 1 ? s : s.substr(offset_of(s, start - 1)); }

Kernel bind_substring(Site& site) {
  if (site.size() == 2) return site.each_row([](Text s, int64_t start) { return from_character(s, start); });
  return site.each_row([](Row& row, Text s, int64_t start, int64_t length) -> Text {
    if (length < 0) return row.fail(codes::invalid_argument, "a substring cannot have the length {}", length);
    const Int128 count = Int128{length} + std::min<int64_t>(start, 1) - 1;
    s = from_character(s, start);
    return s.substr(0, count <= 0 ? 0 : offset_of(s, static_cast<size_t>(count)));
  });
}

Text replace_all(Row& row, Text s, Text from, Text to) {
  const size_t first = from.empty() ? Text::npos : find_text(s, from);
  if (first == Text::npos) return s;
  size_t size = s.size();
  if (to.size() > from.size()) {
    for (size_t at = first; at != Text::npos; at = find_text(s, from, at + from.size()))
      size += to.size() - from.size();
    if (size > max_text_bytes) return row.too_long();
  }
  char* out = row.arena.reserve(size);
  for (size_t at = first; at != Text::npos; at = find_text(s, from)) {
    out = simd::copy(simd::copy(out, s.substr(0, at)), to);
    s.remove_prefix(at + from.size());
  }
  return row.arena.keep(simd::copy(out, s));
}

/// What each character of `from` becomes.
class Translation {
 public:
  Translation(Text from, Text to) {
    for (char32_t code = 0; code < ascii_.size(); ++code) ascii_[code] = code;
    const char* next = to.begin();
    for (const char* at = from.begin(); at != from.end();) {
      const char32_t code = decode_utf8(at);
      pairs_.emplace(code, next == to.end() ? removed : decode_utf8(next));
    }
    for (const auto& [code, result] : pairs_) {
      if (code < ascii_.size()) ascii_[code] = result;
    }
  }

  Text operator()(Arena& arena, Text s) const {
    char* out = arena.reserve(4 * s.size());
    for (const char* at = s.begin(); at != s.end();) {
      char32_t code = decode_utf8(at);
      if (code < ascii_.size()) {
        code = ascii_[code];
      } else if (const auto found = pairs_.find(code); found != pairs_.end()) {
        code = found->second;
      }
      if (code != removed) out = encode_utf8(out, code);
    }
    return arena.keep(out);
  }

 private:
  static constexpr char32_t removed = 0xFFFFFFFF;

  std::array<char32_t, 128> ascii_{};
  std::map<char32_t, char32_t> pairs_;
};

const Column& split_rows(Call& call) {
  Text* parts = nullptr;
  uint32_t count = 0;
  size_t capacity = 0;
  const auto add = [&](Text part) {
    if (count == capacity) {
      capacity = 2 * (capacity + call.rows);
      parts = std::copy_n(parts, count, call.arena.allocate<Text>(capacity)) - count;
    }
    parts[count++] = part;
  };
  const Column& lists = map_rows(call, [&](Text s, Text separator) {
    const uint32_t begin = count;
    if (s.empty()) return Range{begin, 0};
    for (size_t at = 0; !separator.empty() && (at = find_text(s, separator)) != Text::npos;) {
      add(s.substr(0, at));
      s.remove_prefix(at + separator.size());
    }
    add(s);
    return Range{begin, count - begin};
  });
  return make_list(call.arena, call.rows, lists.ranges(), make_column(call.arena, count, parts), lists.nulls);
}

Kernel byte_count() {
  return row_kernel([](Text s) { return static_cast<int64_t>(s.size()); });
}

Kernel bind_byte_length(Site& site) {
  if (site.size() == 1) return byte_count();
  if (site.kind(0) == Kind::Bytes) site.reject(1, "bytes have no encoding");
  return site.fallible(site.compile(
      {"encoding"}, [](const Settings& settings) { return chain(encoding_kernel(settings), byte_count()); }));
}

}  // namespace

void add_text_functions(Catalog& catalog) {
  catalog.group("Text");
  catalog.add("length(s: text | bytes) -> int", "The number of code points in text, or of bytes in bytes.",
              {R"(length("josé") == 4)"}, [](Site& site) {
                if (site.kind(0) == Kind::Bytes) return byte_count();
                return site.each_row([](Text s) { return static_cast<int64_t>(length_of(s)); });
              });
  catalog.add("byte_length(s: text | bytes, encoding?: text) -> int",
              "The number of bytes that the text takes in an encoding, by default UTF-8.",
              {R"(byte_length("josé") == 5)", R"(byte_length("東京", "CP932") == 4)"}, bind_byte_length);
  catalog.add("trim(s: text, characters?: text) -> text",
              "Removes Unicode white space, or any of the characters given, from both ends.",
              {R"(trim("  Ada ") == "Ada")", R"(trim("yxTomxx", "xyz") == "Tom")"}, bind_trim<true, true>);
  catalog.add("ltrim(s: text, characters?: text) -> text", "Like `trim`, at the start only.",
              {R"(ltrim("00120", "0") == "120")"}, bind_trim<true, false>);
  catalog.add("rtrim(s: text, characters?: text) -> text", "Like `trim`, at the end only.",
              {R"(rtrim(" Ada  ") == " Ada")"}, bind_trim<false, true>);
  catalog.add(R"(pad_left(s: text, width: int, fill: text = " ") -> text)",
              "Repeats `fill` in front until the text has `width` characters. Longer text is never cut.",
              {R"(pad_left("hi", 5, "xy") == "xyxhi")", R"(pad_left("12345", 3, "0") == "12345")"}, bind_pad<true>);
  catalog.add(R"(pad_right(s: text, width: int, fill: text = " ") -> text)", "Like `pad_left`, at the end.",
              {R"(pad_right("hi", 4) == "hi  ")"}, bind_pad<false>);
  catalog.add("left(s: text, n: int) -> text", "The first `n` characters. A negative `n` gives all but the last `-n`.",
              {R"(left("abcde", 2) == "ab")", R"(left("abcde", -2) == "abc")"}, per_row([](Text s, int64_t n) {
                return s.substr(0, n >= 0 ? offset_of(s, n) : offset_from_end(s, -static_cast<uint64_t>(n)));
              }));
  catalog.add("right(s: text, n: int) -> text", "The last `n` characters. A negative `n` gives all but the first `-n`.",
              {R"(right("abcde", 2) == "de")", R"(right("abcde", -2) == "cde")"}, per_row([](Text s, int64_t n) {
                return s.substr(n >= 0 ? offset_from_end(s, n) : offset_of(s, -static_cast<uint64_t>(n)));
              }));
  catalog.add("substring(s: text, start: int, length?: int) -> text",
              "The characters from `start`, counted from 1, to the end or for `length`. Places outside the text are "
              "counted but give nothing, and a negative length is a bad record.",
              {R"(substring("Thomas", 2, 3) == "hom")", R"(substring("Thomas", 0, 3) == "Th")"}, bind_substring);
  catalog.add("position(s: text, part: text) -> int", "Where `part` first starts, counted from 1, or 0 if nowhere.",
              {R"(position("Thomas", "om") == 3)", R"(position("Thomas", "x") == 0)"}, per_row([](Text s, Text part) {
                const size_t place = find_text(s, part);
                return place == Text::npos ? 0 : static_cast<int64_t>(length_of(s.substr(0, place))) + 1;
              }));
  catalog.add("replace(s: text, old: text, new: text) -> text", "Replaces every `old` with `new`.",
              {R"(replace("abcdefabcdef", "cd", "XX") == "abXXefabXXef")"},
              per_row([](Row& row, Text s, Text from, Text to) { return replace_all(row, s, from, to); }));
  catalog.add("translate(s: text, old: text, new: text) -> text",
              "Replaces each character of `old` with the one in the same place in `new`, or removes it if `new` is "
              "too short.",
              {R"(translate("12345", "143", "ax") == "a2x5")"}, [](Site& site) {
                return site.compile({"old", "new"}, [](const Settings& settings) {
                  return row_kernel(Translation(settings.text("old"), settings.text("new")));
                });
              });
  catalog.add("split(s: text, separator: text) -> [text]",
              "The parts between separators. Empty text has no parts, and an empty separator splits nothing.",
              {R"(split("a,,b", ",") == ["a", "", "b"])", R"(count(split("", ",")) == 0)"},
              [](Site&) -> Kernel { return split_rows; });
}

}  // namespace tenon::functions
