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
    Skipped,  ///< An example that cannot run where it was asked to.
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
  /// Why it has no SQL, if it was skipped in a database.
  std::string refusal;
};

/// Runs the `example` lines and `test` blocks of a file that checks, in the order written. It reads no source and
/// writes no target. With a database, each example runs there too.
std::vector<TestOutcome> run_tests(const project::Scope& script, Session& session,
                                   const std::shared_ptr<const plan::Connection>& database = nullptr);

}  // namespace tenon::run
