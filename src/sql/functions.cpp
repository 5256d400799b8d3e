#include "sql/functions.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "sql/conversions.h"
#include "sql/expressions.h"
#include "sql/literals.h"

namespace tenon::sql {
namespace {

using Pieces = std::vector<plan::SqlPiece>;

const plan::SqlBody* choose_body(const plan::Function& function, std::string_view product) {
  const plan::SqlBody* general = nullptr;
  for (const plan::SqlBody& body : function.sql_bodies) {
    if (std::ranges::count(body.products, product)) return &body;
    if (body.products.empty()) general = &body;
  }
  return general;
}

/// SQL that the author wrote, as an argument of a call within a body.
Term verbatim(Type type, std::string sql) {
  return {.type = std::move(type),
          .sql = std::move(sql),
          .refusal = "SQL text is passed where a typed value is needed",
          .is_verbatim = true};
}

std::string spell_argument(Composer& composer, const Term& argument) {
  if (argument.is_verbatim) return argument.sql;
  if (argument.kind() == Kind::List) {
    std::vector<std::string> items;
    for (const Term& item : composer.use(argument).parts) items.push_back(spell_argument(composer, item));
    return fmt::format("{}", fmt::join(items, ", "));
  }
  const bool counts_units = argument.kind() == Kind::Decimal && composer.dialect.counts_units;
  return "(" + to_native(composer, counts_units ? coerce(composer, argument, Kind::Float) : argument) + ")";
}

/// What the author's SQL gives, as a value of the declared type.
Term adopt(Composer& composer, std::string sql, const Type& type) {
  ++composer.bodies_used;
  if (type.is_nested()) composer.refuse("an `sql` body gives one value, not a list or record");
  if (composer.branch_depth > 0) composer.must_inline = true;
  // Its own layer keeps it to the rows that reach it, and to once for each.
  if (!composer.must_inline && !composer.in_on) sql = composer.column(sql, "result", true);
  Term value = make_term(type, sql);
  if (type.is(Kind::Text)) return make_term(type, composer.format("@text($1)", {sql}));
  if (value.is_exact_number() && !composer.dialect.counts_units) {
    const std::string cast =
        composer.format(type.is(Kind::Int) ? "@int($1)" : "@decimal($1, $2)", {sql, std::to_string(type.scale())});
    composer.add_hazard(codes::does_not_fit,
                        composer.format("$1 <> round($1, $2)",
                                        {composer.format("@unrounded($1)", {sql}), std::to_string(type.scale())}));
    value.type = type.is(Kind::Int) ? type : Type::decimal(max_precision, type.scale());
    return coerce(composer, make_term(value.type, cast), type);
  }
  if (type.is(Kind::Float)) return make_term(type, composer.format("@float($1)", {sql}));
  if (type.is(Kind::Decimal)) sql = composer.format("round($1, $2)", {sql, std::to_string(type.scale())});
  return composer.use(from_native(composer, sql, type, true));
}

std::string spell_body(Composer& composer, const Pieces& pieces, const std::vector<Term>& arguments);

Term inner_argument(Composer& composer, const plan::SqlArgument& argument, const Type& wanted,
                    const std::vector<Term>& outer) {
  if (argument.fallback) return translate(composer, *argument.fallback);
  if (argument.pieces.size() == 1 && argument.pieces[0].kind == plan::SqlPiece::Kind::Parameter) {
    const Term& given = outer[argument.pieces[0].parameter];
    if (wanted.is(Kind::Null) || given.type == wanted) return given;
  }
  const std::string sql = spell_body(composer, argument.pieces, outer);
  return verbatim(wanted, wanted.is(Kind::List) || argument.is_list ? sql : "(" + sql + ")");
}

std::string spell_inner_call(Composer& composer, const plan::SqlPiece& call, const std::vector<Term>& outer) {
  const plan::Function& function = *call.function;
  std::vector<Term> arguments;
  for (const plan::SqlArgument& argument : call.arguments) {
    arguments.push_back(inner_argument(composer, argument, function.parameters[arguments.size()].type, outer));
  }
  if (const plan::SqlBody* body = choose_body(function, composer.dialect.name)) {
    return "(" + spell_body(composer, body->pieces, arguments) + ")";
  }
  // The call may stand in a CASE or a subquery of the author's, so nothing of it can be worked out elsewhere.
  const bool was_inline = std::exchange(composer.must_inline, true);
  ++composer.branch_depth;
  const size_t first = composer.hazards.size();
  for (Term& argument : arguments)
    if (argument.is_verbatim && !argument.type.is_nested()) argument = adopt(composer, argument.sql, argument.type);
  std::string sql =
      spell_argument(composer, call_function(composer, function, std::move(arguments), function.body.type));
  sql = composer.raising(first, sql);
  --composer.branch_depth;
  composer.must_inline = was_inline;
  return bracketed(sql);
}

std::string spell_body(Composer& composer, const Pieces& pieces, const std::vector<Term>& arguments) {
  constexpr size_t longest = 1'000'000;
  std::string sql;
  for (const plan::SqlPiece& piece : pieces) {
    using enum plan::SqlPiece::Kind;
    sql += piece.kind == Text        ? piece.text
           : piece.kind == Parameter ? spell_argument(composer, arguments[piece.parameter])
                                     : spell_inner_call(composer, piece, arguments);
    if (sql.size() > longest) composer.refuse("its SQL would be too long");
  }
  // A comment at the end must not swallow what follows.
  return sql.contains("--") || sql.contains('#') ? sql + "\n" : sql;
}

}  // namespace

Term call_function(Composer& composer, const plan::Function& function, std::vector<Term> arguments,
                   const Type& result) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = name_value(composer, std::move(arguments[i]), function.parameters[i].name);
  }
  if (const plan::SqlBody* body = choose_body(function, composer.dialect.name)) {
    return adopt(composer, spell_body(composer, body->pieces, arguments), result);
  }
  if (function.has_only_sql) {
    composer.refuse(fmt::format("`{}` has no `sql` body for {}", function.name, composer.dialect.name));
  }
  Slots outer = std::exchange(composer.slots, {});
  for (Term& argument : arguments) composer.slots.emplace(composer.slots.size(), std::move(argument));
  Term value = translate(composer, function.body);
  composer.slots = std::move(outer);
  return value;
}

}  // namespace tenon::sql
