#pragma once

#include "sql/composer.h"

/// The outermost SELECT of a statement.
namespace tenon::sql {

struct Output {
  std::string sql;
  std::string name;
};

/// If a row can be bad, the fault column comes last.
std::string select_with_fault(Composer& composer, std::vector<Output> outputs);
/// A bad record raises an error that holds its message.
std::string select_or_raise(Composer& composer, std::vector<Output> outputs, std::string_view where = {});
/// After one of those: a SELECT of the message of a bad record, or nothing if there can be none.
std::string select_fault(Composer& composer);

}  // namespace tenon::sql
