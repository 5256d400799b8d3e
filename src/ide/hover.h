#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "check/environment.h"
#include "project/scope.h"

namespace tenon::ide {

struct Hover {
  Span span;
  /// A signature, or a name with its type. May be empty.
  std::string code;
  std::string documentation;  ///< Markdown.
};

std::optional<Hover> hover(const project::Scope& scope, uint32_t offset, const check::Environment& environment);

}  // namespace tenon::ide
