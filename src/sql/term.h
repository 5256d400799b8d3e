#pragma once

#include <string>
#include <vector>

#include "base/code.h"
#include "plan/connection.h"
#include "values/value.h"

namespace tenon::sql {

/// A condition under which a row is a bad record.
struct Hazard {
  std::string condition;
  Code code;
  std::string message;
  /// SQL for the text to blame, if there is one.
  std::string culprit;
  /// It is about a stored value, so `try` does not catch it.
  bool is_of_source = false;
};

/// A value in SQL. Its SQL never raises an error: what can go wrong is kept apart as hazards. So an optimizer may work
/// it out early, late or twice, with the same result.
///
/// A time and a duration are ints of microseconds, and a timestamp is the datetime in UTC.
struct Term {
  Type type;
  /// For a record, the condition that it is not null; empty if it never is.
  std::string sql;
  /// The fields of a record, or the items of a list that is written out.
  std::vector<Term> parts;
  Value constant;
  /// For an int or a decimal: at most so many digits come before the point.
  int digits = 0;
  bool never_null = false;
  /// For a value as a table holds it: the SQL of its column, and the catalogue's word on that.
  std::string stored;
  const plan::TableColumn* column = nullptr;
  /// These count only once the value is used.
  std::vector<Hazard> hazards;
  std::string refusal;
  /// It is SQL from a function's body, which only another such body can take as it is.
  bool is_verbatim = false;
  /// It is one CASE, which another may continue.
  bool is_choice = false;
  /// The parameter that it is passed for, if it is not in that parameter's place.
  std::string_view parameter;

  Kind kind() const { return type.kind(); }
  bool is_exact_number() const { return type.is(Kind::Int) || type.is(Kind::Decimal); }
  bool is_known() const { return !constant.empty() && !constant.is_null(); }
};

inline Term make_term(Type type, std::string sql) {
  const int digits = type.is(Kind::Int) ? 19 : type.precision() - type.scale();
  return {.type = std::move(type), .sql = std::move(sql), .digits = digits};
}

}  // namespace tenon::sql
