#include "sql/calls.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "sql/conversions.h"
#include "sql/literals.h"
#include "sql/numbers.h"
#include "sql/patterns.h"
#include "sql/times.h"

namespace tenon::sql {
namespace {

struct Call {
  Composer& composer;
  std::string_view name;
  std::vector<Term> operands;
  const Type& result;

  Term by_rule() const { return composer.apply(name, operands, result); }
  /// The operand for a parameter, given with its place, if there is one. It must be a constant.
  const Value* setting(size_t place, std::string_view parameter) const {
    for (const Term& operand : operands) {
      const bool in_place = operand.parameter.empty() && &operand == operands.data() + place;
      if (!in_place && operand.parameter != parameter) continue;
      if (!operand.is_known()) composer.refuse(fmt::format("in SQL, `{}` must be a constant", parameter));
      return &operand.constant;
    }
    return nullptr;
  }
};

bool is_canonical_uuid(std::string_view text) {
  return text.size() == 36 && std::ranges::all_of(text, [&, at = 0](char byte) mutable {
           const int place = at++;
           return place == 8 || place == 13 || place == 18 || place == 23
                      ? byte == '-'
                      : std::string_view("0123456789abcdef").contains(byte);
         });
}

/// Whether the engine's own `=` on the column is true at least where Tenon's is, and is no error.
bool may_use_own_equality(const Term& column, const Term& other) {
  if (column.stored.empty()) return false;
  if (!other.stored.empty()) {
    return column.column->collation == other.column->collation &&
           (column.column->declared == other.column->declared || (column.column->is_exact && other.column->is_exact));
  }
  if (!other.is_known()) return false;
  const std::string_view text = other.constant.as_text();
  if (column.column->declared == "uuid") return is_canonical_uuid(text);
  const std::string& collation = column.column->collation;
  const bool is_narrow = collation.contains("_ci") && !collation.starts_with("utf8mb4");
  return column.column->is_exact && (!is_narrow || std::ranges::all_of(text, [](char byte) { return !(byte & 0x80); }));
}

/// An int that is stored as something else equals no int, so the column can be searched as it is.
void compare_as_stored(Term& term) {
  if (term.kind() != Kind::Int || term.stored.empty() || !term.refusal.empty()) return;
  std::erase_if(term.hazards, [](const Hazard& hazard) { return hazard.code != codes::missing_value; });
}

Term arithmetic(Call& call) {
  Term& a = call.operands[0];
  Term& b = call.operands[1];
  if (a.is_exact_number() && b.is_exact_number()) return exact_arithmetic(call.composer, call.name, a, b, call.result);
  const auto is_count = [](const Term& x) {
    return x.kind() == Kind::Duration || (x.is_exact_number() && x.type.scale() == 0);
  };
  if (is_count(a) && is_count(b) && call.name != "/") {
    const auto as_int = [&](const Term& x) {
      return x.kind() == Kind::Duration ? make_term(Kind::Int, call.composer.use(x).sql)
                                        : convert_number(call.composer, x, Kind::Int);
    };
    a = as_int(a);
    return make_term(call.result, exact_arithmetic(call.composer, call.name, a, as_int(b), Kind::Int).sql);
  }
  if (call.name == "+" && (a.kind() == Kind::Duration || b.kind() == Kind::Date)) std::swap(a, b);
  return call.by_rule();
}

/// Places in text go to the engines as 32 bits, which is more than any text has characters.
Term slice(Call& call) {
  for (Term& operand : call.operands) {
    if (operand.kind() != Kind::Int || operand.digits <= 9) continue;
    const std::string value = call.composer.share(call.composer.use(operand).sql);
    operand = make_term(Kind::Int, call.composer.format("CASE WHEN $1 > $2 THEN $2 WHEN $1 < -#2 THEN -#2 ELSE $1 END",
                                                        {value, "1000000000"}));
  }
  if (call.name.starts_with("pad_") && call.operands.size() == 2)
    call.operands.push_back(text_literal(call.composer, " "));
  return call.by_rule();
}

/// What works on whole days is written for dates only.
Term by_date(Call& call) {
  Composer& composer = call.composer;
  if (composer.has(call.name, call.operands)) return call.by_rule();
  const Term time = call.operands[0] =
      make_term(call.operands[0].type, composer.share(composer.use(call.operands[0]).sql));
  for (Term& operand : call.operands)
    if (operand.kind() == Kind::DateTime || operand.kind() == Kind::Timestamp)
      operand = composer.apply("date", {operand}, Kind::Date);
  if (call.result.is(Kind::Int)) return call.by_rule();
  const Term date = composer.apply(call.name, call.operands, Kind::Date);
  if (call.name == "start_of") return composer.apply("datetime", {date}, call.result);
  return composer.apply("+", {date, composer.apply("time", {time}, Kind::Time)}, call.result);
}

Term comparison(Call& call) {
  Term& a = call.operands[0];
  Term& b = call.operands[1];
  // The checker leaves two scales only where no decimal holds both sides.
  if (a.is_exact_number() && b.is_exact_number() && a.type.scale() != b.type.scale() &&
      call.composer.dialect.exact_digits <= max_precision) {
    const size_t first = call.composer.hazards.size();
    const Type common = Type::decimal(max_precision, std::max(a.type.scale(), b.type.scale()));
    for (Term* side : {&a, &b}) *side = convert_number(call.composer, *side, common);
    for (Hazard& hazard : std::span(call.composer.hazards).subspan(first))
      if (!hazard.is_of_source) hazard.code = codes::beyond_engine;
  }
  return call.name == "==" ? equals(call.composer, a, b) : call.by_rule();
}

Term keep_digits(Call& call) {
  const Term& x = call.operands[0];
  Term result = call.composer.apply(call.name, call.operands, call.result, x.kind() != Kind::Int || x.digits > 18);
  result.digits = x.digits;
  return result;
}

Term rounding(Call& call) {
  const Value* places = call.setting(1, "places");
  const Value* mode = call.name == "round" ? call.setting(2, "mode") : nullptr;
  const int kept = places ? static_cast<int>(places->as_int()) : 0;
  const bool is_even = mode && mode->as_text() == "half_even";
  if (call.operands[0].kind() == Kind::Float) {
    if (kept != 0 || is_even) call.composer.refuse("SQL does not round a float as its shortest form reads");
    return call.composer.apply(call.name, {call.operands[0]}, call.result);
  }
  const Rounding how = call.name == "round"   ? (is_even ? Rounding::HalfEven : Rounding::HalfAway)
                       : call.name == "floor" ? Rounding::Floor
                       : call.name == "ceil"  ? Rounding::Ceiling
                                              : Rounding::TowardZero;
  return round_exactly(call.composer, call.operands[0], kept, how, call.result);
}

Term format_number(Call& call) {
  const Value* thousands = call.setting(3, "thousands");
  const Value* point = call.setting(2, "decimal");
  const int64_t places = call.setting(1, "places")->as_int();
  if (!call.operands[0].is_exact_number() || (thousands && !thousands->as_text().empty()) || places < 0 ||
      places > 18) {
    call.composer.refuse("SQL formats only ints and decimals, to at most 18 places and with no `thousands`");
  }
  const int kept = std::min(static_cast<int>(places), call.operands[0].type.scale());
  const Term rounded =
      round_exactly(call.composer, call.operands[0], kept, Rounding::HalfAway, Type::decimal(max_precision, kept));
  Term text = spell_decimal(call.composer, rounded);
  if (const std::string zeros = std::string(kept || !places ? 0 : 1, '.').append(places - kept, '0'); !zeros.empty()) {
    text.sql = call.composer.concatenate({text.sql, call.composer.quote(zeros)});
  }
  if (point) text.sql = call.composer.format("replace($1, '.', $2)", {text.sql, call.composer.quote(point->as_text())});
  return text;
}

Term format_time(Call& call) {
  if (call.operands.size() > 2) return call.by_rule();
  const std::string_view pattern = call.setting(1, "pattern")->as_text();
  return pattern.empty() ? call.by_rule() : spell_time(call.composer, call.operands[0], pattern);
}

Term pairwise(Call& call) {
  Term folded = call.operands[0];
  for (const Term& next : std::span(call.operands).subspan(1)) {
    const int digits = std::max(folded.digits, next.digits);
    folded = call.composer.apply(call.name, {folded, next}, call.result);
    folded.digits = digits;
  }
  return folded;
}

Term concatenation(Call& call) {
  if (call.result.kind() != Kind::Text) return pairwise(call);
  Composer& composer = call.composer;
  std::vector<std::string> pieces;
  for (const Term& operand : call.operands) pieces.push_back(spell_value(composer, operand).sql);
  if (call.name == "||") return make_term(Kind::Text, composer.concatenate(pieces));
  if (call.name == "concat") pieces.insert(pieces.begin(), "''");
  if (composer.has("@concat_ws")) {
    return make_term(Kind::Text, composer.format("@concat_ws($1)", {fmt::format("{}", fmt::join(pieces, ", "))}));
  }
  const std::string separator = composer.share(pieces[0]);
  pieces.erase(pieces.begin());
  for (std::string& piece : pieces) {
    piece = composer.format(call.name == "concat" ? "coalesce($2, '')" : "coalesce(@concat($1, $2), '')",
                            {separator, piece});
  }
  return make_term(Kind::Text, composer.format(call.name == "concat" ? "$1" : "substr($1, @length($2) + 1)",
                                               {composer.concatenate(pieces), separator}));
}

Term membership(Call& call) {
  Composer& composer = call.composer;
  Term& x = call.operands[0];
  const Term list = composer.use(call.operands[1]);
  if (list.parts.empty() || x.type.is_nested())
    composer.refuse("SQL looks only for one value in a list that is written out");
  std::vector<std::string> items;
  for (const Term& item : list.parts) items.push_back(composer.use(item).sql);
  const std::string listed = fmt::format("{}", fmt::join(items, ", "));
  const bool may_use_index =
      composer.in_condition && x.kind() == Kind::Text && std::ranges::all_of(list.parts, [&](const Term& item) {
        return item.is_known() && may_use_own_equality(x, item);
      });
  compare_as_stored(x);
  const std::string found = composer.format("$1 IN ($2)", {composer.apply("key", {x}, x.type).sql, listed});
  return make_term(Kind::Bool, may_use_index ? composer.format("$1 IN ($2) AND #3", {x.stored, listed, found}) : found);
}

Term null_test(Call& call) {
  const Term& x = call.operands[0];
  if (x.kind() == Kind::Record)
    return make_term(Kind::Bool, x.sql.empty() ? "FALSE" : call.composer.format("NOT $1", {x.sql}));
  if (x.kind() != Kind::List) return call.by_rule();
  return make_term(Kind::Bool, call.composer.use(x).parts.empty() && call.name == "is_empty" ? "TRUE" : "FALSE");
}

Term list_item(Call& call) {
  const Term list = call.composer.use(call.operands[0]);
  const auto size = static_cast<int64_t>(list.parts.size());
  const int64_t place = call.name == "first" ? 1 : call.name == "last" ? size : call.setting(1, "n")->as_int();
  return place >= 1 && place <= size ? list.parts[place - 1] : literal(call.composer, Value::null(call.result));
}

Term regex_test(Call& call) {
  const std::string_view pattern = call.setting(1, "regex")->as_text();
  if (call.composer.has("@end_of_text")) {
    const std::optional<std::string> portable = portable_pattern(pattern, call.composer.format("@end_of_text"));
    if (!portable)
      call.composer.refuse(fmt::format("{} reads this regular expression differently", call.composer.dialect.title));
    call.operands[1] = text_literal(call.composer, *portable);
  }
  return call.by_rule();
}

Term now(Call& call) {
  Composer& composer = call.composer;
  const std::optional<int64_t> fixed = composer.settings.now;
  Term instant = fixed ? literal(composer, Value::of_int(*fixed, Kind::Timestamp))
                       : make_term(Kind::Timestamp, composer.format("@now"));
  if (call.name == "now") return instant;
  const Value* zone = call.setting(0, "zone");
  if (zone && zone->as_text() != "UTC")
    instant = call_builtin(composer, "to_zone", {instant, call.operands[0]}, Kind::DateTime);
  return composer.apply("date", {instant}, Kind::Date);
}

Term to_zone(Call& call) {
  const std::string_view zone = call.setting(1, "zone")->as_text();
  if (zone == "UTC") return make_term(call.result, call.composer.use(call.operands[0]).sql);
  if (!zone.contains('/')) call.composer.refuse("SQL engines agree only on zones that are named as `Area/City`");
  return call.by_rule();
}

Term with_parts(Call& call) {
  Composer& composer = call.composer;
  const Term time = make_term(call.result, composer.share(composer.use(call.operands[0]).sql));
  static constexpr std::string_view names[] = {"year", "month", "day", "hour", "minute", "second"};
  std::vector<Term> parts;
  std::string is_known = composer.format("$1 IS NOT NULL", {time.sql});
  for (size_t i = 1; i < call.operands.size(); ++i) {
    Term& operand = call.operands[i];
    if (operand.parameter.empty()) operand.parameter = names[i - 1];
    if (std::ranges::find(names, operand.parameter) >= names + 3 || time.kind() == Kind::Time)
      composer.refuse("SQL replaces only the year, month and day");
    operand.sql = composer.share(operand.sql);
  }
  for (const std::string_view name : std::span(names).first(3)) {
    const auto given = std::ranges::find(call.operands, name, &Term::parameter);
    parts.push_back(given == call.operands.end() ? composer.apply(name, {time}, Kind::Int) : *given);
    parts.back().parameter = {};
  }
  const Term date =
      composer.when([&] { return is_known; }, [&] { return composer.apply("make_date", parts, Kind::Date); });
  if (time.kind() == Kind::Date)
    return make_term(Kind::Date, composer.format("CASE WHEN $1 THEN $2 END", {is_known, date.sql}));
  return composer.apply("+", {date, composer.apply("time", {time}, Kind::Time)}, call.result);
}

Term fail(Call& call) {
  const Term message = call.composer.use(call.operands[0]);
  call.composer.add_hazard(codes::requirement_failed, "TRUE", message.sql);
  return literal(call.composer, Value::null(call.result));
}

Term uuid(Call& call) {
  if (call.composer.in_on || call.composer.must_inline) call.composer.refuse("`uuid` could be worked out twice here");
  return make_term(Kind::Text, call.composer.column(call.by_rule().sql, "uuid", true));
}

Term json(Call& call) { return spell_json(call.composer, call.operands[0], false); }
Term conversion(Call& call) { return convert(call.composer, call.operands, call.result); }

using Translator = Term (*)(Call&);

Translator find_translator(std::string_view name) {
  static constexpr std::pair<std::string_view, Translator> translators[] = {
      {" + - * / % div ", arithmetic},
      {" == != < <= > >= differs ", comparison},
      {" negate abs nullif ", keep_digits},
      {" round floor ceil truncate ", rounding},
      {" text int decimal float bool date time datetime timestamp ", conversion},
      {" || concat concat_ws ", concatenation},
      {" least greatest ", pairwise},
      {" left right substring pad_left pad_right ", slice},
      {" add_days add_months start_of days_between ", by_date},
      {" is null is_empty ", null_test},
      {" first last nth ", list_item},
      {" matches regex_extract ", regex_test},
      {" now today ", now},
      {" format_number ", format_number},
      {" format_time ", format_time},
      {" to_zone ", to_zone},
      {" with_parts ", with_parts},
      {" to_json ", json},
      {" in ", membership},
      {" fail ", fail},
      {" uuid ", uuid},
  };
  for (const auto& [names, translator] : translators)
    if (names.contains(fmt::format(" {} ", name))) return translator;
  return nullptr;
}

}  // namespace

Term equals(Composer& composer, Term a, Term b) {
  const bool may_use_index =
      composer.in_condition && a.kind() == Kind::Text && (may_use_own_equality(a, b) || may_use_own_equality(b, a));
  if (a.kind() == b.kind()) std::ranges::for_each(std::array{&a, &b}, [](Term* side) { compare_as_stored(*side); });
  Term result = composer.apply("==", {a, b}, Kind::Bool);
  if (may_use_index) {
    const auto own = [](const Term& side) { return side.stored.empty() ? side.sql : side.stored; };
    result.sql = composer.format("$1 = $2 AND #3", {own(a), own(b), result.sql});
  }
  result.never_null = a.never_null && b.never_null;
  return result;
}

Term call_builtin(Composer& composer, std::string_view name, std::vector<Term> operands, const Type& result) {
  Call call{composer, name, std::move(operands), result};
  const Translator translator = find_translator(name);
  Term term = translator ? translator(call) : call.by_rule();
  static constexpr std::string_view small =
      " length byte_length position sign year month day hour minute second weekday days_between ";
  if (small.contains(fmt::format(" {} ", name))) term.digits = 9;
  term.parameter = {};
  return term;
}

}  // namespace tenon::sql
