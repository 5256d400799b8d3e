#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tenon::sql {

/// A regular expression in RE2's syntax, in one that matches the same texts in PostgreSQL and Java. `end` is how the
/// engine spells the end of the text. Nothing if it holds what they read differently, such as flags, `\b` or `\p`.
std::optional<std::string> portable_pattern(std::string_view pattern, std::string_view end);

}  // namespace tenon::sql
