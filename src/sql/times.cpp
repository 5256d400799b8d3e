#include "sql/times.h"

#include <fmt/format.h>
#include <algorithm>
#include <cctype>

namespace tenon::sql {
namespace {

std::string_view iso_pattern(Kind kind) {
  return kind == Kind::Date ? "%Y-%m-%d" : kind == Kind::Time ? "%H:%M:%S" : "%Y-%m-%dT%H:%M:%S";
}

std::string without_shorthands(std::string_view pattern) {
  std::string plain;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const std::string_view piece = pattern.substr(at, pattern[at] == '%' ? 2 : 1);
    plain += piece == "%F" ? iso_pattern(Kind::Date) : piece == "%T" ? iso_pattern(Kind::Time) : piece;
    at += piece.size() - 1;
  }
  return plain;
}

std::string digits(int count) {
  std::string shape;
  for (int i = 0; i < count; ++i) shape += "[0-9]";
  return shape;
}

/// Where each part stands in text of one fixed shape.
struct Layout {
  /// Reads the same as a regular expression and as a GLOB.
  std::string shape;
  int width = 0;
  std::map<char, int> starts;
};

Layout lay_out(Composer& composer, std::string_view pattern, bool is_iso) {
  Layout layout;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const char byte = pattern[at];
    if (byte == '%' && at + 1 < pattern.size() && std::string_view("YmdHMS").contains(pattern[at + 1]) &&
        layout.starts.emplace(pattern[at + 1], layout.width + 1).second) {
      const int count = pattern[++at] == 'Y' ? 4 : 2;
      layout.shape += digits(count);
      layout.width += count;
    } else if (std::string_view("-/.:, _TZ").contains(byte)) {
      layout.shape += byte == '.' ? "[.]" : byte == 'T' && is_iso ? "[T ]" : std::string(1, byte);
      ++layout.width;
    } else {
      composer.refuse("SQL reads only patterns of %Y, %m, %d, %H, %M and %S, with punctuation between them");
    }
  }
  return layout;
}

std::string has_shape(Composer& composer, const std::string& sql, const std::string& shape) {
  return composer.format("@has_shape($1, $2)", {sql, shape});
}

/// What may follow the seconds in ISO 8601.
struct Ending {
  std::string is_plain;
  std::string microseconds;
};

Ending read_ending(Composer& composer, const std::string& text, int start, bool has_offset) {
  const std::string rest = composer.format("substr($1, $2)", {text, std::to_string(start)});
  const std::string length = composer.share(
      composer.format("CASE WHEN $1 THEN 7 WHEN $2 THEN 4 ELSE 0 END",
                      {has_shape(composer, composer.format("substr($1, 1, 7)", {rest}), "[.]" + digits(6)),
                       has_shape(composer, composer.format("substr($1, 1, 4)", {rest}), "[.]" + digits(3))}),
      "fraction");
  const std::string zone = composer.share(composer.format("substr($1, 1 + $2)", {rest, length}), "zone");
  const std::string fraction =
      composer.format("CASE $2 WHEN 7 THEN @int(substr($1, 2, 6)) WHEN 4 THEN @int(substr($1, 2, 3)) * 1000 ELSE 0 END",
                      {rest, length});
  if (!has_offset) return {composer.format("@length($1) = 0", {zone}), fraction};
  const std::string is_offset = has_shape(composer, zone, "[-+][01][0-9]:[0-5][0-9]");
  return {composer.format("$1 OR $2", {has_shape(composer, zone, "Z"), is_offset}),
          composer.format("$1 + CASE WHEN $2 THEN (@int(substr($3, 2, 2)) * 60 + @int(substr($3, 5, 2))) * CASE WHEN "
                          "substr($3, 1, 1) = '-' THEN 60000000 ELSE -60000000 END ELSE 0 END",
                          {fraction, is_offset, zone})};
}

std::string spell_name(Composer& composer, const std::string& number, std::string_view names, bool is_short) {
  std::string cases;
  int place = 0;
  for_each_word(names, [&](std::string_view name) {
    cases += fmt::format(" WHEN {} THEN '{}'", ++place, is_short ? name.substr(0, 3) : name);
  });
  return composer.format("CASE $1#2 END", {number, cases});
}

std::string spell_part(Composer& composer, const Term& time, char letter) {
  const auto part = [&](std::string_view name) { return composer.apply(name, {time}, Kind::Int).sql; };
  static const std::map<char, std::string_view> two_digits = {
      {'m', "month"}, {'d', "day"}, {'H', "hour"}, {'M', "minute"}, {'S', "second"}};
  if (two_digits.contains(letter)) return composer.format("@zero_pad($1, 2)", {part(two_digits.at(letter))});
  if (letter == 'Y') return composer.format("@zero_pad($1, 4)", {part("year")});
  if (letter == 'y') return composer.format("@zero_pad($1 % 100, 2)", {part("year")});
  if (letter == 'b' || letter == 'B') {
    return spell_name(composer, part("month"),
                      "January February March April May June July August September October November December",
                      letter == 'b');
  }
  if (letter == 'a' || letter == 'A') {
    return spell_name(composer, part("weekday"), "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
                      letter == 'a');
  }
  composer.refuse("SQL spells only %Y, %y, %m, %b, %B, %d, %a, %A, %H, %M, %S, %F and %T");
}

}  // namespace

Term read_time(Composer& composer, Term text, const Type& result, std::string_view pattern) {
  const bool is_iso = pattern.empty();
  const Kind kind = result.kind();
  const Layout layout = lay_out(composer, without_shorthands(is_iso ? iso_pattern(kind) : pattern), is_iso);
  const auto has = [&](std::string_view letters) {
    return std::ranges::count_if(letters, [&](char letter) { return layout.starts.contains(letter); });
  };
  if (has("Ymd") != (kind == Kind::Time ? 0 : 3) || (kind == Kind::Date ? has("HMS") > 0 : has("HM") < 2) ||
      (kind == Kind::Timestamp && !is_iso)) {
    composer.refuse(fmt::format("the pattern does not hold just the parts of a {}", kind_name(kind)));
  }
  const std::string given = composer.share(composer.use(std::move(text)).sql);
  Ending ending;
  std::string is_plain = has_shape(composer, given, layout.shape);
  if (is_iso && kind != Kind::Date) {
    ending = read_ending(composer, given, layout.width + 1, kind == Kind::Timestamp);
    const std::string start = composer.format("substr($1, 1, $2)", {given, std::to_string(layout.width)});
    is_plain = composer.format("$1 AND $2", {has_shape(composer, start, layout.shape), ending.is_plain});
  }
  const std::string plain = composer.share(composer.format("CASE WHEN $1 THEN $2 END", {is_plain, given}), "plain");
  composer.add_hazard(codes::beyond_engine, composer.format("$1 IS NULL AND $2 IS NOT NULL", {plain, given}), given);
  const auto part = [&](char letter) {
    if (!layout.starts.contains(letter)) return make_term(Kind::Int, "0");
    const std::string start = std::to_string(layout.starts.at(letter));
    return make_term(Kind::Int, composer.format("@int(substr($1, $2, $3))", {plain, start, letter == 'Y' ? "4" : "2"}));
  };
  const size_t first = composer.hazards.size();
  Term value = kind == Kind::Time ? Term() : composer.apply("make_date", {part('Y'), part('m'), part('d')}, Kind::Date);
  if (kind != Kind::Date) {
    Term clock = composer.apply("make_time", {part('H'), part('M'), part('S')}, Kind::Duration);
    if (is_iso) clock.sql = composer.format("$1 + $2", {clock.sql, ending.microseconds});
    value = kind == Kind::Time
                ? make_term(result, clock.sql)
                : composer.apply("+", {composer.apply("datetime", {value}, Kind::DateTime), clock}, result);
  }
  for (Hazard& hazard : std::span(composer.hazards).subspan(first)) hazard.culprit = given;
  return value;
}

Term spell_time(Composer& composer, Term time, std::string_view pattern) {
  time = composer.use(std::move(time));
  if (pattern.empty() && composer.has("text", {time})) return composer.apply("text", {time}, Kind::Text);
  time = make_term(time.type, composer.share(time.sql));
  const std::string plain = without_shorthands(pattern.empty() ? iso_pattern(time.kind()) : pattern);
  if (!plain.contains('%')) composer.refuse("SQL spells only strftime patterns");
  std::vector<std::string> pieces;
  for (size_t at = 0; at < plain.size();) {
    const size_t end = plain[at] == '%' ? at + 2 : std::min(plain.find('%', at), plain.size());
    pieces.push_back(plain[at] == '%' ? spell_part(composer, time, plain[at + 1])
                                      : composer.quote(plain.substr(at, end - at)));
    at = end;
  }
  if (pattern.empty() && time.kind() != Kind::Date) {
    const std::string fraction = composer.share(composer.apply("microsecond", {time}, Kind::Int).sql, "fraction");
    pieces.push_back(
        composer.format("CASE WHEN $1 = 0 THEN '' WHEN $1 % 1000 = 0 THEN @concat('.', @zero_pad(@div($1, "
                        "1000), 3)) ELSE @concat('.', @zero_pad($1, 6)) END",
                        {fraction}));
    if (time.kind() == Kind::Timestamp) pieces.emplace_back("'Z'");
  }
  return make_term(Kind::Text, composer.concatenate(pieces));
}

}  // namespace tenon::sql
