#pragma once

#include <string>
#include <vector>

#include "project/scope.h"

namespace tenon::check {

/// Each of a user's function's parameters as it is written, on one line: `separator = " "`.
std::vector<std::string> written_parameters(const project::Definition& function);
/// `names::full(first, last, separator = " ") -> text`
std::string written_signature(const project::Definition& function);

}  // namespace tenon::check
