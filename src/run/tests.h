#pragma once

#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "project/scope.h"
#include "run/session.h"

namespace tenon::run {

struct TestOutcome {
  enum class Verdict : uint8_t {
    Passed,
    Failed,
    Skipped,  ///< An example that only a database can run.
  };
  struct Problem {
    Diagnostic diagnostic;
    std::vector<std::string> details;
  };

  /// `test "doubles the price"` or `example of twice`
  std::string title;
  Location at;
  Verdict verdict = Verdict::Passed;
  std::vector<Problem> problems;
};

/// Runs the `example` lines and `test` blocks of a file that checks, in the order written. It reads no source and
/// writes no target.
std::vector<TestOutcome> run_tests(const project::Scope& script, const Session& session);

}  // namespace tenon::run
