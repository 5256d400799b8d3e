#pragma once

#include "base/diagnostic.h"
#include "base/fault.h"

namespace tenon::cli {

/// Thrown for a script that does not check, once its diagnostics are printed. It holds the first, for the report.
struct ScriptErrors : Failure {
  explicit ScriptErrors(const Diagnostic& first)
      : Failure(first.code, first.message, first.at.file ? first.at.file->path() : "", first.at.line()) {
    trace = first.at.to_string();
    status = ExitStatus::Usage;
  }
};

}  // namespace tenon::cli
