#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tenon {

/// A pattern that RE2 has accepted, written so that PCRE2 finds the same match and groups. Nothing for a pattern with
/// a construct on which the two may differ: flags, Unicode classes, a repeated group that can be empty, and rare
/// escapes.
std::optional<std::string> translate_for_pcre(std::string_view pattern);

}  // namespace tenon
