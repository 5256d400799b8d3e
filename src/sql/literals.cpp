#include "sql/literals.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "values/value_printer.h"

namespace tenon::sql {
namespace {

constexpr size_t most_items = 10'000;

std::string spell_exact(Composer& composer, const Value& value, Term& term) {
  std::string text = describe_value(value.type(), value.column(), 0);
  const size_t first = std::min(text.find_first_not_of("-0"), text.size());
  term.digits = static_cast<int>(std::min(text.find('.'), text.size()) - first);
  if (value.type().is(Kind::Int)) return value.as_int() == INT64_MIN ? "-9223372036854775807 - 1" : text;
  if (!composer.dialect.counts_units)
    return composer.format("@decimal_literal($1, $2)", {text, std::to_string(value.type().scale())});
  const Int128 units = value.column().decimals()[0];
  if (units > INT64_MAX || units < -INT64_MAX) {
    composer.refuse(fmt::format("{} holds no decimal of more than 18 digits", composer.dialect.title));
  }
  return std::to_string(static_cast<int64_t>(units));
}

std::string spell_float(Composer& composer, double number) {
  if (!std::isfinite(number) || (number == 0 && std::signbit(number))) {
    const char* name = std::isnan(number) ? "'NaN'" : number == 0 ? "'-0'" : number > 0 ? "'Infinity'" : "'-Infinity'";
    return composer.format("@special_float($1)", {name});
  }
  const std::string text = fmt::format("{}", number);
  return composer.format("@float_literal($1)", {text.contains('e') ? text : text + "e0"});
}

std::string spell(Composer& composer, const Value& value, Term& term) {
  switch (value.type().kind()) {
    case Kind::Bool:
      return value.as_bool() ? "TRUE" : "FALSE";
    case Kind::Int:
    case Kind::Decimal:
      return spell_exact(composer, value, term);
    case Kind::Float:
      return spell_float(composer, value.column().floats()[0]);
    case Kind::Text:
      if (value.as_text().contains('\0')) composer.refuse("SQL has no literal for text with a NUL in it");
      return composer.quote(value.as_text());
    case Kind::Bytes:
      return composer.format("@bytes_literal($1)", {"'" + hex_digits(value.as_text()) + "'"});
    case Kind::Date:
      return composer.format("@date_literal($1)", {composer.quote(describe_value(Kind::Date, value.column(), 0))});
    case Kind::DateTime:
    case Kind::Timestamp: {
      std::string text = describe_value(Kind::DateTime, value.column(), 0);
      std::ranges::replace(text, 'T', ' ');
      return composer.format("@datetime_literal($1, $2)", {composer.quote(text), std::to_string(value.as_int())});
    }
    case Kind::Time:
    case Kind::Duration:
      return std::to_string(value.as_int());
    default:
      composer.refuse("SQL keeps no json as it is written");
  }
}

Term null_literal(Composer& composer, Term term) {
  term.digits = 0;
  if (term.type.is(Kind::Record)) {
    term.sql = "FALSE";
    for (const Field& field : term.type.fields()) term.parts.push_back(literal(composer, Value::null(field.type)));
  } else if (term.type.is(Kind::List) || term.type.is(Kind::Json)) {
    term.refusal = "SQL has no null list or json";
  } else {
    const Rule* rule = find_rule(composer.dialect, "null", {&term, 1});
    term.sql = rule ? composer.format(rule->sql, {std::to_string(term.type.scale())}) : "NULL";
  }
  return term;
}

}  // namespace

Term literal(Composer& composer, const Value& value) {
  const Type& type = value.type();
  Term term = make_term(type, "");
  term.constant = value;
  if (value.is_null()) return null_literal(composer, std::move(term));
  term.never_null = true;
  if (type.is(Kind::Record)) {
    for (const Field& field : type.fields()) {
      term.parts.push_back(literal(composer, Value(field.type, value.column().field(term.parts.size()), 0)));
    }
  } else if (type.is(Kind::List)) {
    const Range items = value.column().ranges()[0];
    if (items.size > most_items) composer.refuse("a list of more than 10,000 items is not written out");
    for (uint32_t item = items.begin; item < items.end(); ++item) {
      term.parts.push_back(literal(composer, Value(type.item(), *value.column().items, item)));
    }
  } else {
    term.sql = spell(composer, value, term);
  }
  return term;
}

Term int_literal(Composer& composer, int64_t value) { return literal(composer, Value::of_int(value)); }
Term text_literal(Composer& composer, std::string_view value) { return literal(composer, Value::of_text(value)); }

}  // namespace tenon::sql
