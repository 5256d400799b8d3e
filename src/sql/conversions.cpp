#include "sql/conversions.h"

#include <fmt/format.h>
#include <algorithm>

#include "sql/calls.h"
#include "sql/literals.h"
#include "sql/numbers.h"
#include "sql/times.h"

namespace tenon::sql {
namespace {

bool is_time(Kind kind) { return kind >= Kind::Date && kind <= Kind::Timestamp; }

/// The `format:`, if that is all that the type says.
std::string only_format(Composer& composer, const Type& type) {
  const TextList formats = type.options().texts("format");
  for (const auto& [name, setting] : type.options().all()) {
    if (name != "format" || formats.size() != 1 || !is_time(type.kind())) {
      composer.refuse(fmt::format("SQL has no form for this `{}:`", name));
    }
  }
  return formats.empty() ? "" : formats[0];
}

Term read_decimal(Composer& composer, const Term& text, const Type& type) {
  const int scale = type.scale();
  const int digits = std::min(type.precision(), composer.dialect.exact_digits) - scale;
  if (digits < 1) composer.refuse("SQL reads no decimal without a digit before the point");
  const std::string fraction = scale ? fmt::format("([.][0-9]{{1,{}}})?", scale) : "";
  Term shape = make_term(Kind::Text, fmt::format("-?[0-9]{{1,{}}}{}", digits, fraction));
  shape.never_null = true;
  return composer.apply("decimal", {text, shape, int_literal(composer, scale)}, type);
}

Term coerce_record(Composer& composer, const Term& record, const Type& to) {
  Term result{.type = to, .sql = record.sql};
  for (const Field& field : to.fields()) {
    const std::optional<size_t> place = record.type.find_field(field.name);
    const auto convert = [&] {
      return coerce(composer, place ? record.parts[*place] : literal(composer, Value::null(Kind::Null)), field.type);
    };
    result.parts.push_back(record.sql.empty() ? convert() : composer.when([&] { return record.sql; }, convert));
  }
  return result;
}

std::string json_name(std::string_view name) {
  std::string quoted = "\"";
  for (const char byte : name) quoted += byte == '"' || byte == '\\' ? std::string{'\\', byte} : std::string(1, byte);
  return quoted + "\":";
}

Term spell_nested_json(Composer& composer, const Term& value, bool for_file) {
  const bool is_record = value.kind() == Kind::Record;
  if (value.type.is_keyed()) composer.refuse("SQL writes no object with keys of its own");
  std::vector<std::string> pieces;
  std::string fixed = is_record ? "{" : "[";
  for (size_t i = 0; i < value.parts.size(); ++i) {
    if (is_record) composer.quote_name(value.type.fields()[i].name);
    pieces.push_back(composer.quote(fixed + (is_record ? json_name(value.type.fields()[i].name) : "")));
    pieces.push_back(spell_json(composer, value.parts[i], for_file).sql);
    fixed = ",";
  }
  pieces.push_back(composer.quote((pieces.empty() ? fixed : "") + (is_record ? "}" : "]")));
  const std::string text = composer.concatenate(pieces);
  return make_term(Kind::Text, value.sql.empty()
                                   ? text
                                   : composer.format("CASE WHEN $1 THEN $2 ELSE 'null' END", {value.sql, text}));
}

}  // namespace

Term read_value(Composer& composer, Term text, const Type& type) {
  const std::string format = only_format(composer, type);
  if (type.is(Kind::Text)) return text;
  if (is_time(type.kind())) return read_time(composer, std::move(text), type.kind(), format);
  if (type.is(Kind::Decimal)) return read_decimal(composer, text, Type::decimal(type.precision(), type.scale()));
  return composer.apply(type.is(Kind::Bytes) ? "from_base64" : kind_name(type.kind()), {text}, type.kind());
}

Term spell_value(Composer& composer, Term value, bool for_file) {
  const std::string format = for_file ? only_format(composer, value.type) : "";
  if (value.kind() == Kind::Null) return literal(composer, Value::null(Kind::Text));
  if (value.kind() == Kind::Text) return composer.use(std::move(value));
  if (is_time(value.kind())) return spell_time(composer, std::move(value), format);
  if (value.kind() == Kind::Decimal) return spell_decimal(composer, std::move(value));
  const std::string_view name = value.kind() == Kind::Bytes               ? "base64"
                                : for_file && value.kind() == Kind::Float ? "spell"
                                                                          : "text";
  return composer.apply(name, {value}, Kind::Text);
}

Term spell_json(Composer& composer, Term value, bool for_file) {
  value = composer.use(std::move(value));
  if (value.type.is_nested()) return spell_nested_json(composer, value, for_file);
  if (value.kind() == Kind::Float) value = composer.apply("finite", {value}, value.type);
  Term text = spell_value(composer, value, for_file);
  if (!value.type.is_number() && value.kind() != Kind::Bool) {
    const bool is_plain = value.kind() != Kind::Text && value.type.options().empty();
    text = is_plain ? make_term(Kind::Text, composer.concatenate({"'\"'", text.sql, "'\"'"}))
                    : composer.apply("json_string", {text}, Kind::Text, !for_file);
  }
  return make_term(Kind::Text, composer.share(composer.format("coalesce($1, 'null')", {text.sql}), "json"));
}

Term convert(Composer& composer, std::vector<Term> operands, const Type& to) {
  Term x = operands[0];
  Options options;
  const std::string_view name = kind_name(to.kind());
  for (size_t i = to.is(Kind::Decimal) ? 3 : 1; i < operands.size(); ++i) {
    const Term& option = operands[i];
    const bool is_text = option.is_known() && option.kind() == Kind::Text;
    if (is_text && option.parameter == "zone" && x.kind() == Kind::Timestamp && is_time(to.kind()) &&
        !to.is(Kind::Timestamp)) {
      x = call_builtin(composer, "to_zone", {x, literal(composer, option.constant)}, Kind::DateTime);
    } else if (is_text && i == 1 && option.parameter.empty() &&
               (to.is(Kind::Text) ? is_time(x.kind()) : is_time(to.kind()) && x.kind() == Kind::Text)) {
      options.set("format", TextList{std::string(option.constant.as_text())});
    } else {
      composer.refuse(
          fmt::format("of the options of `{}`, SQL has only a constant `format` for dates and times", name));
    }
  }
  if (x.kind() == Kind::Null) return literal(composer, Value::null(to));
  if (x.kind() == Kind::Text) return read_value(composer, std::move(x), to.with_options(options));
  if (to.is(Kind::Text) && x.kind() != Kind::Bytes) {
    x.type = x.type.with_options(options);
    return spell_value(composer, std::move(x), !options.empty());
  }
  if (x.type.is_number() && to.is_number()) return convert_number(composer, std::move(x), to);
  return x.kind() == to.kind() ? x : composer.apply(name, {x}, to);
}

Term coerce(Composer& composer, Term value, const Type& to) {
  if (value.kind() == Kind::Null) {
    value = literal(composer, Value::null(to));
  } else if (to.is(Kind::Record)) {
    value = coerce_record(composer, composer.use(std::move(value)), to);
  } else if (to.is(Kind::List)) {
    for (Term& item : value.parts) item = coerce(composer, std::move(item), to.item());
    value.constant = {};
  } else if (to.is_number() && value.type != to) {
    value = convert_number(composer, std::move(value), to);
  }
  if (to.required() && !value.never_null && !to.is(Kind::List)) {
    composer.add_hazard(codes::missing_value, call_builtin(composer, "is null", {value}, Kind::Bool).sql);
  }
  if (value.stored.empty()) value.type = to;
  return value;
}

std::string to_native(Composer& composer, Term value) {
  if (value.type.is_nested()) composer.refuse("a column holds no list or record");
  if (value.kind() == Kind::Duration) composer.refuse("engines differ in how they keep a duration");
  if (composer.has("write", {value})) return composer.apply("write", {value}, value.type).sql;
  const bool is_foreign = is_time(value.kind()) && value.kind() != Kind::Date && composer.has("@time_as_text");
  if (is_foreign) return composer.format("@time_as_text($1)", {spell_value(composer, value).sql});
  if (value.kind() == Kind::Decimal && composer.dialect.counts_units) return spell_value(composer, value).sql;
  return composer.use(std::move(value)).sql;
}

Term from_native(Composer& composer, const std::string& sql, const Type& type, bool has_that_type) {
  const size_t first = composer.hazards.size();
  const Type plain = type.with_required(false).with_options({});
  Term value = make_term(plain, sql);
  // The value may never be used, so it adds no column.
  const bool was_inline = std::exchange(composer.must_inline, true);
  try {
    std::vector<Term> operands = {value};
    if (type.is(Kind::Decimal)) {
      operands.push_back(int_literal(composer, type.scale()));
      operands.push_back(make_term(Kind::Int, std::string(value.digits, '0')));
      operands.back().never_null = true;
    }
    if (is_time(type.kind()) && !composer.has("read", operands) && composer.has("@time_as_text")) {
      // A timestamp is stored as the datetime in UTC, with or without a Z.
      const bool is_instant = type.is(Kind::Timestamp);
      const Term text = make_term(Kind::Text, is_instant ? composer.format("rtrim($1, 'Z')", {sql}) : sql);
      value = read_time(composer, text, is_instant ? Kind::DateTime : plain, "");
      value.type = plain;
    } else {
      const bool has_many_digits = type.is(Kind::Decimal) && type.precision() > 15 && composer.dialect.counts_units;
      const bool may_not_fit = type.is(Kind::Decimal) && !has_that_type && !composer.dialect.counts_units;
      value = composer.apply(has_many_digits || may_not_fit ? "read_wide" : "read", operands, plain);
      if (has_many_digits) value.digits = std::max(15 - type.scale(), 0);
    }
  } catch (const Refusal&) {
    value.refusal = fmt::format("{} has no exact form for a stored {}", composer.dialect.title, kind_name(type.kind()));
  }
  composer.must_inline = was_inline;
  value.hazards.assign(composer.hazards.begin() + static_cast<ptrdiff_t>(first), composer.hazards.end());
  composer.hazards.resize(first);
  return value;
}

}  // namespace tenon::sql
