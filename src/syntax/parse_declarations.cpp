#include "syntax/grammar.h"
#include "syntax/sql_body.h"

namespace tenon::syntax {

Node* Grammar::library() {
  const Mark start = mark();
  take();
  const Name prefix = name("the library's prefix");
  if (accept("requires")) {
    do add(word("a library's prefix"));
    while (accept(","));
  }
  return finish(start, Kind::Library, prefix);
}

Node* Grammar::declaration() {
  const Mark start = mark();
  if (at("let")) return let(start);
  if (accept("param")) return typed_name(start, Kind::Param);
  if (accept("function")) return function(start);
  if (accept("flow")) return flow(start);
  if (accept("sync")) return sync(start);
  if (accept("test")) return test(start);
  if (accept("type")) {
    const Name alias = name("the type's name");
    expect("=");
    add(type(), Role::Type);
    return finish(start, Kind::TypeAlias, alias);
  }
  if (at_any({"connection", "source", "target"})) {
    const Kind kind = at("source") ? Kind::Source : at("target") ? Kind::Target : Kind::Connection;
    take();
    const Name declared = name("a name");
    expect("=");
    add(endpoint(), Role::Value);
    if (kind != Kind::Connection && (accept(":") || at("{"))) add(type(), Role::Type);
    return finish(start, kind, declared);
  }
  if (at("library")) {
    expected("a declaration", "`library` must be the first word of its file");
  } else {
    expected_one_of("a declaration",
                    {"source", "target", "flow", "function", "let", "param", "type", "connection", "sync", "test"});
  }
  return nullptr;
}

Node* Grammar::let(Mark start) {
  take();
  const Name variable = name("a name");
  assignment();
  return finish(start, Kind::Let, variable);
}

Node* Grammar::typed_name(Mark start, Kind kind) {
  const Name declared = name("a name");
  if (accept(":")) {
    add(type(), Role::Type);
  } else if (kind == Kind::Param) {
    add(missing("`:` and a type", "write, for one, `param since: date`"), Role::Type);
  }
  if (accept("=")) add(expression(), Role::Value);
  return finish(start, kind, declared);
}

Node* Grammar::endpoint() {
  if (!at_name() || !at("(", 1)) return missing("an endpoint", "write, for one, `csv(\"orders.csv\")`");
  const Mark start = mark();
  const Name format = take();
  arguments();
  return finish(start, Kind::Endpoint, format);
}

Node* Grammar::function(Mark start) {
  const Name declared = name("the function's name");
  if (expect("(")) {
    items(")", [&] {
      if (!at(TokenKind::Word)) return expected("a parameter or `)`");
      add(typed_name(mark(), Kind::Parameter));
      accept(",");
    });
  }
  if (accept("->")) add(type(), Role::Type);
  if (at("=")) {
    Node* result = clause(mark(), Kind::Return);
    result->variant = Variant::Short;
    add(result);
  } else if (at("{")) {
    block([&] { function_part(); });
  } else {
    expected("`=` or `{`", at(":") ? "the result's type follows `->`" : "");
  }
  return finish(start, Kind::Function, declared);
}

void Grammar::function_part() {
  const Mark start = mark();
  if (at("let")) return add(let(start));
  if (at("return")) return add(clause(start, Kind::Return));
  if (at("example")) return add(clause(start, Kind::Example));
  if (at_any({"palette", "lua"})) {
    const Kind kind = take().text == "lua" ? Kind::Lua : Kind::Palette;
    add(string(), Role::Value);
    return add(finish(start, kind));
  }
  if (!accept("sql")) {
    return expected_one_of("a part of the function", {"return", "let", "sql", "lua", "example", "palette"});
  }
  bool backslash_escapes = at(TokenKind::Word);
  if (at(TokenKind::Word)) {
    do {
      backslash_escapes &= at_any({"mariadb", "spark"});
      add(word("an SQL product"));
    } while (accept(","));
  }
  Node* text = string();
  add(text, Role::Value);
  add(read_sql_body(*this, *text, backslash_escapes), Role::Body);
  add(finish(start, Kind::Sql));
}

Node* Grammar::test(Mark start) {
  const Name named = title();
  block([&] {
    const Mark part = mark();
    if (at("expect")) return add(clause(part, Kind::Expect));
    if (!accept("given")) return expected_one_of("a part of the test", {"given", "expect"});
    const bool of_param = at(TokenKind::Param);
    Name given = of_param ? take() : name("a source or a `$param`");
    given.text.remove_prefix(of_param);
    assignment();
    add(finish(part, Kind::Given, given, of_param ? Variant::OfParam : Variant::None));
  });
  return finish(start, Kind::Test, named);
}

Node* Grammar::type() { return nested(&Grammar::any_type); }

Node* Grammar::any_type() {
  const Mark start = mark();
  Kind kind = Kind::RecordType;
  Name named;
  if (accept("[")) {
    kind = Kind::ListType;
    add(type(), Role::Type);
    expect("]");
  } else if (at("{") && at("*", 1)) {
    kind = Kind::MapType;
    take();
    take();
    expect(":");
    add(type(), Role::Type);
    expect("}");
  } else if (at("{")) {
    fields();
  } else if (at("record") && at("(", 1)) {
    named = take();
    arguments();
    fields();
  } else if ((at_name() || at(TokenKind::Qualified)) && !at(":", 1) && !at_declaration()) {
    kind = Kind::NamedType;
    named = take();
    if (at("(")) arguments();
  } else {
    return missing("a type");
  }
  const bool required = accept("!");
  return finish(start, kind, named, required ? Variant::Required : Variant::None);
}

void Grammar::fields() {
  if (!expect("{")) return;
  items("}", [&] {
    const Mark start = mark();
    const Name field = key();
    if (position() == start.token) return;
    if (accept(":")) {
      add(type(), Role::Type);
    } else {
      add(missing("`:` and a type", peek().starts_line ? "" : "a name that is not one word stands in `backticks`"),
          Role::Type);
      while (!peek().starts_line && !at_any({",", "}", ""})) skip_group([&] { return at_declaration(); });
    }
    add(finish(start, Kind::FieldType, field));
    accept(",");
  });
}

}  // namespace tenon::syntax
