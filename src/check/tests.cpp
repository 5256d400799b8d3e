#include "check/tests.h"

#include <fmt/format.h>
#include <array>
#include <set>

#include "base/suggest.h"
#include "check/calls.h"
#include "check/coercions.h"
#include "check/declarations.h"
#include "check/declared_types.h"
#include "check/expressions.h"
#include "check/records.h"
#include "check/type_parts.h"
#include "plan/build.h"

namespace tenon::check {
namespace {

Syntax kind_given(const Node& given) {
  return given.variant == syntax::Variant::OfParam ? Syntax::Param : Syntax::Source;
}

/// `{ holds, actual, expected }` for an `==`, and `{ holds }` for any other claim.
Expr check_claim(Frame& frame, const Node& claim) {
  const Node& node = *claim.value();
  const Location at = frame.at(node);
  if (node.kind != Syntax::Binary || node.variant != syntax::Variant::Equal) {
    return make_record({{"holds", check_condition(frame, node, "what a test expects")}}, at);
  }
  std::array sides{check_expression(frame, *node.children[0]), check_expression(frame, *node.children[1])};
  const Type actual_type = frame.session.schemas.reveal(sides[0].type);
  if (report_extra_field(frame, sides[1].type, actual_type, sides[1].at, "the left side")) return {};
  if (!is_sound(unify(frame, sides, "the sides of `==`"))) return {};
  return with_value(frame, std::move(sides[0]), [&](const Expr& actual) {
    return with_value(frame, std::move(sides[1]), [&](const Expr& expected) {
      Expr holds = call_builtin(frame, "==", {actual, expected}, at);
      return make_record({{"holds", std::move(holds)}, {"actual", actual}, {"expected", expected}}, at);
    });
  });
}

void check_given(Frame& frame, const Node& given) {
  Session& session = frame.session;
  const Syntax kind = kind_given(given);
  const Node* declared = session.script.declared(kind, given.name);
  // The sync checks it, when the test runs.
  if (kind == Syntax::Source && session.script.declared(Syntax::Sync, given.name)) {
    check_expression(frame, *given.value());
    return;
  }
  if (!declared) {
    frame.name_error(codes::unknown_name, given,
                     fmt::format("there is no {} `{}`", kind == Syntax::Param ? "param" : "source", given.name),
                     did_you_mean(given.name, declared_names(session.script, kind)));
    return;
  }
  frame.note_declaration(given, *declared);
  const Type type = read_declaration(frame, *declared, given).type;
  if (kind == Syntax::Param) {
    coerce(frame, check_expression(frame, *given.value()), type, fmt::format("the param `{}`", given.name));
  } else {
    check_given_rows(session, given, *declared, type.is(Kind::List) ? type.item() : Type());
  }
}

/// What a file would tell: the declared fields, then the others that the rows have, as text. A table's
/// keep their types.
Type row_from_given(Frame& frame, const Node& source, const Type& given) {
  const Type declared = source.type() ? check_type(frame, *source.type()) : Type::record({});
  if (!given.is(Kind::Record) || !declared.is(Kind::Record)) return source.type() ? declared : Type();
  const bool has_types = source.value()->name == "table" || source.value()->name == "query";
  std::vector<Field> fields = declared.fields();
  for (const Field& field : given.fields()) {
    if (!declared.find_field(field.name))
      fields.push_back({field.name, has_types && !field.type.is(Kind::Null) ? field.type : Kind::Text});
  }
  return Type::record(std::move(fields));
}

}  // namespace

void check_test(Session& session, const Node& test) {
  Frame frame{session, session.script, Place::Trial};
  std::set<std::pair<Syntax, std::string_view>> given_names;
  for (const Node* given : test.all(Syntax::Given)) {
    if (!given_names.emplace(kind_given(*given), given->name).second) {
      frame.name_error(codes::repeated_name, *given, fmt::format("`{}` is given twice", given->name));
    }
    check_given(frame, *given);
  }
  for (const Node* claim : test.all(Syntax::Expect)) check_claim(frame, *claim);
  if (!test.damaged && !test.child(Syntax::Expect)) {
    frame.name_error(codes::invalid_body, test, "this test expects nothing", "add a line such as `expect FLOW == […]`");
  }
}

void check_examples(Session& session, const Node& function) {
  for (const Node* example : function.all(Syntax::Example)) {
    Frame frame{session, session.script, Place::Shared};
    check_claim(frame, *example);
  }
}

bool add_claim(Session& session, const Node& claim) {
  Frame frame{session, session.script, claim.kind == Syntax::Example ? Place::Shared : Place::Script};
  const Location at = frame.at(*claim.value());
  Expr row = check_claim(frame, claim);
  if (!frame.database_only.empty() && !(session.environment.runs_as_sql && claim.kind == Syntax::Example)) return false;
  const Type type = row.type;
  Expr once =
      plan::make_expression(ExprKind::List, Type::list(Kind::Int), at, plan::make_constant(Value::of_int(1), at));
  Expr rows = plan::make_expression(ExprKind::Query, Type::list(type), at, std::move(row));
  rows.steps.push_back({.at = at, .action = plan::From{{"once", frame.new_slot()}, std::move(once)}});
  session.incomplete |= !is_sound(type);
  session.program.flows.push_back({.name = claim.kind == Syntax::Example ? "example" : "expect",
                                   .at = at,
                                   .slot_count = frame.slot_count,
                                   .rows = std::move(rows),
                                   .into = plan::Target{{.row = type, .at = at}}});
  return true;
}

const Node* find_given(const Session& session, const Node& declaration) {
  if (!session.test) return nullptr;
  for (const Node* given : session.test->all(Syntax::Given)) {
    const Syntax kind = declaration.kind == Syntax::Sync ? Syntax::Source : declaration.kind;
    if (given->name == declaration.name && kind_given(*given) == kind) return given;
  }
  return nullptr;
}

Expr check_given_rows(Session& session, const Node& given, const Node& source, const Type& row) {
  Frame frame{session, session.script, Place::Trial};
  Expr rows = check_expression(frame, *given.value());
  const Type wanted = row.is(Kind::Invalid) ? row_from_given(frame, source, innermost(rows.type)) : row;
  if (session.test && wanted.is(Kind::Invalid) && is_sound(rows.type)) {
    return frame.error(codes::invalid_shape, *given.value(),
                       fmt::format("nothing tells the fields of `{}`", source.name),
                       "give at least one row, or declare the source's shape");
  }
  rows = coerce(frame, std::move(rows), Type::list(wanted), fmt::format("the source `{}`", source.name));
  if (!session.test || rows.kind == ExprKind::Constant) return rows;
  Expr reference = plan::make_reference(ExprKind::Global, session.program.globals.size(), rows.type, rows.at);
  session.program.globals.push_back({std::string(source.name), rows.at, frame.slot_count, std::move(rows)});
  return reference;
}

Expr refuse_real_source(const Frame& frame, const Node& source) {
  return frame.name_error(codes::missing_setting, *frame.session.test,
                          fmt::format("this test reads the source `{}`, and a test touches no file", source.name),
                          fmt::format("add `given {} = […]`", source.name));
}

}  // namespace tenon::check
