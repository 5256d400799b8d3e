#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/code.h"
#include "base/source_file.h"

namespace tenon {

enum class Severity : uint8_t { Error, Warning };

/// A mistake in a script.
struct Diagnostic {
  Code code;
  Location at;
  std::string message;
  std::string hint;
  Severity severity = Severity::Error;
};

using Diagnostics = std::vector<Diagnostic>;

bool has_errors(std::span<const Diagnostic> diagnostics);

/// The place, code and message, the source line with the span underlined, and the hint. Ends with a line end.
std::string render(const Diagnostic& diagnostic, bool color = false);

}  // namespace tenon
