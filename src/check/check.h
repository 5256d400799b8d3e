#pragma once

#include <optional>

#include "base/diagnostic.h"
#include "base/fault.h"
#include "check/environment.h"
#include "plan/program.h"
#include "project/scope.h"

namespace tenon::check {

struct Checked {
  /// Those of names, types and options, in the order of the text, also in the functions of other files that the
  /// script calls. So two scripts may report the same one. Syntax errors and the scope's own are not among them.
  Diagnostics diagnostics;
  /// Not yet optimized. Absent if there is an error, or if a source's type could not be found. It can be run only if
  /// it was checked for `Purpose::Run`.
  std::optional<plan::Program> program;
  /// For `Purpose::Run`: why a file that gives a source its type could not be read.
  std::optional<Failure> failure;
};

/// Checks the scope's script or library, and lowers it to a plan. Nothing is thrown.
Checked check_script(const project::Scope& scope, const Environment& environment);

/// A `test` block or an `example` line, ready to run.
struct TestProgram {
  Diagnostics diagnostics;
  /// It reads no source. Absent if there is an error, or if the example can only run in a database.
  std::optional<plan::Program> program;
  /// A flow for each `expect`, or for the example. Its one row has `holds: bool`, and then, for an `==`, `actual` and
  /// `expected`, which are of one type.
  std::vector<size_t> claims;
  bool needs_database = false;
};

/// Lowers a Test or Example node of a script that checks.
TestProgram lower_test(const project::Scope& scope, const Environment& environment, const syntax::Node& test);

}  // namespace tenon::check
