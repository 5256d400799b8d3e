#include <fmt/format.h>

#include "syntax/codes.h"
#include "syntax/grammar.h"
#include "syntax/string_literal.h"

namespace tenon::syntax {
namespace {

/// From the loosest to the tightest.
enum Level : uint8_t { Disjunction, Conjunction, Negation, Comparison, Fallback, Concatenation, Sum, Product };

struct Operator {
  std::string_view spelling;
  Variant variant;
  Level level;
};

constexpr Operator operators[] = {
    {"or", Variant::Or, Disjunction},
    {"and", Variant::And, Conjunction},
    {"==", Variant::Equal, Comparison},
    {"!=", Variant::NotEqual, Comparison},
    {"<", Variant::Less, Comparison},
    {"<=", Variant::LessOrEqual, Comparison},
    {">", Variant::Greater, Comparison},
    {">=", Variant::GreaterOrEqual, Comparison},
    {"in", Variant::In, Comparison},
    {"not", Variant::NotIn, Comparison},
    {"is", Variant::IsNull, Comparison},
    {"??", Variant::Fallback, Fallback},
    {"+", Variant::Add, Sum},
    {"||", Variant::Concatenate, Concatenation},
    {"-", Variant::Subtract, Sum},
    {"*", Variant::Multiply, Product},
    {"/", Variant::Divide, Product},
    {"%", Variant::Remainder, Product},
};

const Operator* find_operator(std::string_view spelling) {
  for (const Operator& each : operators) {
    if (each.spelling == spelling) return &each;
  }
  return nullptr;
}

bool is_arithmetic(const Node& node) { return node.kind == Kind::Binary && node.variant >= Variant::Concatenate; }

}  // namespace

Node* Grammar::expression() { return nested(&Grammar::any_expression); }

Node* Grammar::any_expression() {
  if (at_keyword("from")) return query();
  if (at_keyword("if")) return conditional();
  return operation(Disjunction);
}

Node* Grammar::query() {
  const Mark start = mark();
  while (Node* node = step(mark())) add(node);
  const Mark last = mark();
  add(accept("map") ? expression() : missing("a step or `map`", "a query in an expression ends with `map`"),
      Role::Value);
  add(finish(last, Kind::Map));
  return finish(start, Kind::Query);
}

Node* Grammar::conditional() {
  const Mark start = mark();
  take();
  add(expression(), Role::Condition);
  add(accept("then") ? expression() : missing("`then`"), Role::Value);
  add(accept("else") ? expression() : missing("`else`", "every `if` has one; it may be `else null`"), Role::Else);
  return finish(start, Kind::If);
}

Node* Grammar::operation(int loosest) {
  const Mark start = mark();
  Node* left = operand(loosest);
  for (bool compared = false;;) {
    const Operator* found = at(":", 1) ? nullptr : find_operator(at("=") ? "==" : text());
    if (!found || found->level < loosest || (found->variant == Variant::NotIn && !at("in", 1))) return left;
    Name sign = take();
    if (sign.text == "=") report(codes::unexpected_token, sign.span, "`=` does not compare", "write `==`");
    if (std::exchange(compared, found->level == Comparison) && compared) {
      report(codes::needs_brackets, sign.span, "comparisons do not chain", "join them with `and`, or add brackets");
    }
    if (found->variant == Variant::IsNull) {
      const Variant variant = accept("not") ? Variant::IsNotNull : Variant::IsNull;
      if (!accept("null")) expected("`null`", "`==` compares two values");
      add(left, Role::Value);
      left = finish(start, Kind::Unary, {sign.text, {sign.span.begin, gap().end}}, variant);
    } else {
      if (found->variant == Variant::NotIn) sign = {"not in", {sign.span.begin, take().span.end}};
      ++depth_;
      Node* right = operation(found->level + 1);
      --depth_;
      if (found->level == Fallback && (is_arithmetic(*left) || is_arithmetic(*right))) {
        report(codes::needs_brackets, sign.span, "`??` beside arithmetic or `||` needs brackets",
               "write `(a ?? b) + c` or `a ?? (b + c)`");
      }
      add(left, Role::Left);
      add(right, Role::Right);
      left = finish(start, Kind::Binary, sign, found->variant);
    }
    left = within_height(start, left);
  }
}

Node* Grammar::operand(int loosest) {
  return loosest <= Negation && at_keyword("not") ? nested(&Grammar::inverted) : signed_path();
}

Node* Grammar::inverted() {
  const Mark start = mark();
  const Name sign = take();
  const bool is_not = sign.text == "not";
  add(is_not ? operation(Negation) : signed_path(), Role::Value);
  return finish(start, Kind::Unary, sign, is_not ? Variant::Not : Variant::Negate);
}

Node* Grammar::signed_path() { return at("-") ? nested(&Grammar::inverted) : path(); }

Node* Grammar::path() {
  const Mark start = mark();
  return fields_of(start, atom());
}

Node* Grammar::fields_of(Mark start, Node* record) {
  while (accept(".")) {
    Name field{{}, gap()};
    if (at_next_step() || at_declaration() || (peek().starts_line && at(":", 1))) {
      report(codes::unexpected_token, gap(), "expected a field's name after the `.`");
    } else {
      field = key();
    }
    add(record, Role::Value);
    record = within_height(start, finish(start, Kind::Field, field));
  }
  return record;
}

Node* Grammar::atom() {
  const Mark start = mark();
  if (at(TokenKind::Word) || at(TokenKind::Qualified)) return word_atom();
  if (at(TokenKind::String)) return string();
  if (at(TokenKind::Number)) return finish(start, Kind::Number, take());
  if (at(TokenKind::Duration)) return finish(start, Kind::Duration, take());
  if (at(TokenKind::Param)) {
    const Name param = take();
    return finish(start, Kind::ParamName, {param.text.substr(1), param.span});
  }
  if (accept("(")) {
    add(expression(), Role::Value);
    expect(")");
    return finish(start, Kind::Brackets);
  }
  if (accept("[")) {
    separated("]", [&] { add(expression(), Role::Value); });
    return finish(start, Kind::List);
  }
  if (accept("{")) {
    items("}", [&] { member(); });
    return finish(start, Kind::Record);
  }
  expected("a value", at("!")              ? "write `not`"
                      : at(">")            ? "`!=` means \"is not equal to\""
                      : at(TokenKind::Key) ? fmt::format("a field follows its row: `row.{}`", text())
                                           : "");
  if (at(TokenKind::Invalid) || at(TokenKind::Key)) skip_group([] { return true; });
  return finish(start, Kind::Error);
}

Node* Grammar::word_atom() {
  const Mark start = mark();
  if (at(":", 1) || at_next_step() || at_declaration()) return missing("a value");
  if (at_any({"null", "true", "false"})) {
    const Variant variant = at("null") ? Variant::Null : at("true") ? Variant::True : Variant::False;
    return finish(start, Kind::Constant, take(), variant);
  }
  if (at_any({"if", "from", "not"})) {
    report(codes::needs_brackets, peek().span, fmt::format("this `{}` needs brackets around it", text()));
    return expression();
  }
  if (is_reserved(text())) return missing("a value");
  const bool is_call = at(TokenKind::Qualified) || at("(", 1);
  const Name word = take();
  if (is_call) arguments();
  return finish(start, is_call ? Kind::Call : Kind::Name, word);
}

Node* Grammar::string() {
  const Mark start = mark();
  if (!at(TokenKind::String)) {
    expected("a text in quotes");
    if (at(TokenKind::Invalid)) skip_group([] { return true; });
    return finish(start, Kind::Error);
  }
  const Span token = take().span;
  const StringLiteral literal = read_string(file(), token);
  if (literal.bad_escape) {
    report(codes::invalid_escape, *literal.bad_escape, "this backslash starts no escape",
           R"(write `\\`, or put `r` before the quote for a text without escapes: r"\d+")");
  }
  return finish(start, Kind::String, {keep(literal.value), token});
}

void Grammar::member() {
  const Mark start = mark();
  if (accept("...")) {
    add(nested(&Grammar::path), Role::Value);
    add(finish(start, Kind::Spread));
  } else if (at_key() && at_any({":", "="}, 1)) {
    const Name field = key();
    if (!expect(":")) take();
    add(expression(), Role::Value);
    add(finish(start, Kind::Member, field));
  } else if (at_name() && !at("(", 1)) {
    Node* value = fields_of(start, finish(start, Kind::Name, take()));
    add(value, Role::Value);
    add(finish(start, Kind::Member, {value->name, value->name_span}, Variant::Short));
  } else {
    return expected("a field", at(TokenKind::String) ? "a name that is not one word stands in `backticks`"
                               : at("[") ? "a list has no index: use `first(…)`, `last(…)` or a nested query"
                               : at("=") ? "`==` compares"
                                         : "a computed field needs a name: `name: value`");
  }
  accept(",");
}

void Grammar::separated(std::string_view close, const std::function<void()>& item) {
  bool open = true;
  items(close, [&] {
    // After a mistake the list goes on from the next comma or line.
    if (!open && !peek().starts_line) {
      open = true;
      return;
    }
    const size_t before = position();
    item();
    open = position() == before || accept(",") || at(close);
    if (!open) expected(fmt::format("`,` or `{}`", close));
  });
}

void Grammar::arguments() {
  if (expect("(")) separated(")", [&] { argument(); });
}

void Grammar::argument() {
  const Mark start = mark();
  Name named;
  if (at_key() && at_any({":", "="}, 1)) {
    named = key();
    if (at("=")) expected("`:`", "`name: value` names an argument, and `==` compares");
    take();
  }
  const Mark list = mark();
  add(expression(), Role::Value);
  if (at("\\,")) {
    while (accept("\\,")) add(expression(), Role::Value);
    add(finish(list, Kind::List, {}, Variant::Glued), Role::Value);
  }
  add(finish(start, Kind::Argument, named));
}

}  // namespace tenon::syntax
