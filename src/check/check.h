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

}  // namespace tenon::check
