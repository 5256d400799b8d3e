#pragma once

#include <string>

#include "functions/builtin.h"

namespace tenon::functions {

/// One built-in's signature, description and examples, as Markdown.
std::string reference_entry(const Builtin& builtin);

/// The whole of docs/functions.md.
std::string reference();

}  // namespace tenon::functions
