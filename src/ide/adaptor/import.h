#pragma once

#include <string>

#include "base/diagnostic.h"

namespace tenon::ide::adaptor {

struct Imported {
  /// Formatted. Empty if there is an error.
  std::string script;
  /// Errors, or else a warning wherever the script may differ from the definition. They point into the definition.
  Diagnostics diagnostics;
};

/// Reads an XML file as UTF-8, whatever its encoding. Throws a `Failure` if it cannot.
SourceFile read_definition(const std::string& path);

/// The script for an AdaptorCompositionDefinition.
Imported import_definition(const SourceFile& definition);

}  // namespace tenon::ide::adaptor
