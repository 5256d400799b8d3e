#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "check/environment.h"
#include "project/workspace.h"

namespace tenon::ide {

struct Suggestion {
  enum class Kind : uint8_t { Field, Variable, Function, Library, Option, Type, Endpoint, Value, Keyword };

  Kind kind;
  /// As it is inserted: with any backticks, prefix, `$` or colon.
  std::string text;
  /// A type or a signature.
  std::string detail;
  std::string documentation;
};

struct Completion {
  /// What has been typed of the word, which a suggestion replaces.
  Span typed;
  /// All that fits the place, the likeliest first. The editor narrows it to what is typed.
  std::vector<Suggestion> suggestions;
};

Completion complete(project::Workspace& workspace, const project::Scope& scope, uint32_t offset,
                    const check::Environment& environment);

}  // namespace tenon::ide
